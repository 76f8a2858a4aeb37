package logerrors_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/logerrors"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, logerrors.Detector) }
