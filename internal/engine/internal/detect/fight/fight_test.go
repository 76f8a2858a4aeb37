package fight_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/fight"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, fight.Detector) }
