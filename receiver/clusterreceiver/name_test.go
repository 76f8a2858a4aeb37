package clusterreceiver

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/wire"
)

func TestAClusterThatGoesByItsUIDGetsAReadableName(t *testing.T) {
	const uid = "1a2b3c4d-0000-4000-8000-000000000000"
	for _, test := range []struct {
		config                        Config
		inKubeconfig, identity, alias string
	}{
		{config: Config{ClusterUID: uid}, identity: uid, alias: "cluster-1a2b3c4d"},
		{config: Config{ClusterUID: uid, ClusterAlias: "shop"}, inKubeconfig: "local", identity: uid, alias: "shop-1a2b3c4d"},
		{config: Config{ClusterName: "prod-eu", ClusterUID: uid, ClusterAlias: "shop"}, identity: "prod-eu"},
		{config: Config{ClusterName: uid, ClusterUID: uid}, identity: uid},
		{config: Config{ClusterUID: uid, LogsOnly: true}, identity: uid, alias: "cluster-1a2b3c4d"},
	} {
		origin := (&clusterReceiver{config: &test.config}).nameCluster(t.Context(), test.inKubeconfig)
		assert.Equal(t, wire.Origin{Cluster: test.identity, Alias: test.alias, UID: uid}, origin)
	}
}
