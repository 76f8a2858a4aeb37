package clusterreceiver

import (
	"path"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Attach implements wire.Listener.
func (r *clusterReceiver) Attach() { r.watcher.Load().AwaitAgents() }

// Heard implements wire.Listener. An agent's source ends in its node's name.
func (r *clusterReceiver) Heard(source string, log *observation.Log) {
	r.watcher.Load().Supplied(path.Base(source), log)
}
