package deletion_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/deletion"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, deletion.Detector) }
