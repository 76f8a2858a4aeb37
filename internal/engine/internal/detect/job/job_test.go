package job_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/job"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, job.Detector) }
