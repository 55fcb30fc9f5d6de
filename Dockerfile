# stakegraph alone, for use beside a Neo4j named by NEO4J_URI. See docs/server.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /stakegraph ./cmd/stakegraph

FROM alpine:3
COPY --from=build /stakegraph /usr/local/bin/stakegraph
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["stakegraph"]
CMD ["--help"]
