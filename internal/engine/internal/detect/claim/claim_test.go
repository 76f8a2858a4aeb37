package claim_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/claim"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, claim.Detector) }
