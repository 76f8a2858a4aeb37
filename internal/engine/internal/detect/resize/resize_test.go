package resize_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/resize"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, resize.Detector) }
