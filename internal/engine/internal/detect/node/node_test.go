package node_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/node"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, node.Detector) }
