package config

import (
	"errors"
	"net/url"
	"strings"
	"time"
)

// Neo4j says which database to use and how to write to it.
type Neo4j struct {
	URI      string        `key:"uri" doc:"The server, as bolt:// or neo4j://, with +s for TLS. Empty means the workspace's local server. Also NEO4J_URI."`
	Username string        `key:"username" doc:"Also NEO4J_USERNAME."`
	Password string        `key:"password" doc:"Also NEO4J_PASSWORD." secret:"true"`
	Database string        `key:"database" doc:"Empty means the server's default. Also NEO4J_DATABASE."`
	Wait     time.Duration `key:"wait" doc:"How long to wait for a server that is not up yet."`
	Lease    time.Duration `key:"lease" doc:"How long a silent writer keeps others out."`
	Batch    int           `key:"batch" doc:"Rows written in one transaction. A batch that the server has no memory for is halved."`
	Writers  int           `key:"writers" doc:"Transactions written side by side, up to 16."`
	Heap     string        `key:"heap" doc:"The local server's heap, such as 4g. Empty sizes it from the machine's memory."`
	Version  string        `key:"version" doc:"The local server's release, 5.26 or later. Empty means the one that stakegraph is tested with."`
	Conf     []string      `key:"conf" doc:"Extra lines for the local server's neo4j.conf, each key=value."`
	KeepRuns int           `key:"keep_runs" doc:"How many Run records to keep."`
}

func defaultNeo4j() Neo4j {
	return Neo4j{Username: "neo4j", Wait: 10 * time.Second, Lease: 2 * time.Minute, Batch: 10_000, Writers: 3, KeepRuns: 500}
}

// takeLoginFromURI moves a "user:password@" out of the URI, which is shown in many places. A password
// that is set by itself wins. People leave "/" and "#" in passwords unescaped, so url.Parse will not do.
func (n *Neo4j) takeLoginFromURI() {
	end := strings.LastIndexByte(n.URI, '@')
	if end < 0 {
		return
	}
	start := 0
	if scheme := strings.Index(n.URI[:end], "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	unescape := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			return plain
		}
		return text
	}
	if user, password, found := strings.Cut(n.URI[start:end], ":"); found && n.Password == "" {
		n.Username, n.Password = unescape(user), unescape(password)
	}
	n.URI = n.URI[:start] + n.URI[end+1:]
}

func (n Neo4j) validate() error {
	return errors.Join(
		check(n.Wait >= 0, "neo4j.wait", n.Wait, "0s or more"),
		check(n.Lease >= time.Second, "neo4j.lease", n.Lease, "1s or more"),
		check(n.Batch >= 1, "neo4j.batch", n.Batch, "1 or more"),
		check(n.Writers >= 1 && n.Writers <= 16, "neo4j.writers", n.Writers, "from 1 to 16"),
		check(n.KeepRuns >= 1, "neo4j.keep_runs", n.KeepRuns, "1 or more"),
	)
}
