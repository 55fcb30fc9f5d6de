package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

func writeCertificate(u user) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(u.t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "localhost"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(u.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(u.t, err)
	u.write("tls/public.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	u.write("tls/private.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
}

func TestRemoteServer(t *testing.T) {
	suite.Long(t)
	u := newUser(t)
	writeCertificate(u)
	server := neotest.Own(t, local.Options{Conf: []string{
		"server.bolt.tls_level=OPTIONAL", "dbms.ssl.policy.bolt.enabled=true", "dbms.ssl.policy.bolt.base_directory=" + u.path("tls"),
		"dbms.ssl.policy.bolt.client_auth=NONE", "db.memory.transaction.max=2m",
	}})
	u = u.on(server.Server)
	via := func(scheme string) user { return u.with("NEO4J_URI=" + strings.Replace(server.URI, "bolt", scheme, 1)) }
	u.write("holdings.csv", "holder,stock,date,percent\nOak,AA,2024-12-31,60\nElm,AA,2024-12-31,5\n")

	via("neo4j+ssc").with("NEO4J_DATABASE=neo4j").run("run holdings.csv")
	require.Contains(t, via("bolt+ssc").run("query owners AA"), "Oak")
	for _, scheme := range []string{"bolt", "neo4j"} {
		require.Contains(t, via(scheme+"+s").fails(exitNoDatabase, "status"), "+ssc", scheme)
		if runtime.GOOS == "linux" {
			via(scheme + "+s").with("SSL_CERT_FILE=" + u.path("tls/public.crt")).run("status")
		}
		require.Contains(t, via(scheme).with("NEO4J_DATABASE=other").fails(exitNoDatabase, "status"), `no database "other"`)
		complaint := via(scheme).with("NEO4J_PASSWORD=not-the-secret").fails(exitNoDatabase, "status")
		require.Contains(t, complaint, "check NEO4J_USERNAME and NEO4J_PASSWORD")
		require.NotContains(t, complaint, "not-the-secret")
		via(scheme).run("status") // and the server forgets the failed login
	}

	u.run("generate more --stocks 300 --quarters 1 --days 0 --issuers=false")
	cramped := u.start("load more")
	require.Zero(t, cramped.wait(), &cramped.stderr)
	require.Contains(t, cramped.stderr.String(), "trying smaller ones")
	require.Contains(t, u.run("query", "MATCH (:Shareholder)-[r:HOLDS]->(s) WHERE s.id STARTS WITH 'G' RETURN count(r)"), "3000")

	_, err := local.Stop(t.Context(), server.Dir)
	require.NoError(t, err)
	require.Contains(t, via("neo4j").fails(exitNoDatabase, "status --set neo4j.wait=0s"), "does not answer")
	early := via("neo4j").start("query owners AA --set neo4j.wait=3m")
	server.Options.Conf = []string{"server.databases.default_to_read_only=true"}
	_, err = local.Start(t.Context(), server.Dir, server.Options)
	require.NoError(t, err)
	require.Zero(t, early.wait(), &early.stderr)
	require.Contains(t, early.stdout.String(), "Oak")

	require.Contains(t, u.fails(exitNoDatabase, "enrich"), "read-only")
	for _, reader := range []string{"status", "report", "export", "owners AA"} {
		u.run(reader)
	}
	require.Contains(t, via("bolt+s").fails(exitNoDatabase, "status --set neo4j.wait=0s"), "TLS")
}
