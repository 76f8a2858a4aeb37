// Package rendertest makes the reports with which the page is tested and measured.
package rendertest

import (
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
)

// Week is how long a collector remembers.
const Week = 7 * 24 * time.Hour

// Open returns open diagnoses of the workloads app-0, app-1 and so on.
func Open(now time.Time, n int) []diagnosis.Diagnosis {
	all := make([]diagnosis.Diagnosis, n)
	for i := range all {
		all[i] = numbered(now.Add(-time.Duration(i)*time.Second), "app", i)
	}
	return all
}

// Resolved returns diagnoses of the workloads job-0, job-1 and so on, which ended in the course of a week,
// the latest first.
func Resolved(now time.Time, n int) []diagnosis.Diagnosis {
	all := make([]diagnosis.Diagnosis, n)
	for i := range all {
		ended := now.Add(-Week / time.Duration(n+1) * time.Duration(i+1))
		d := numbered(ended.Add(-time.Duration(5+i*17%50)*time.Minute), "job", i)
		d.Since = d.OpenedAt.Add(-time.Minute)
		all[i] = diagnosistest.Resolved(d, ended)
	}
	return all
}

// Changes returns rollouts of the workloads app-0, app-1 and so on, in the course of a week, the latest first.
func Changes(now time.Time, n int) []diagnosis.Change {
	all := make([]diagnosis.Change, n)
	for i := range all {
		all[i] = diagnosis.Change{
			Cluster: "prod-eu", Time: now.Add(-Week / time.Duration(n+1) * time.Duration(i+1)),
			Object: workload("app", i),
			Writer: "Argo CD", Text: fmt.Sprintf("image from example.com/app:1.%d to example.com/app:1.%d", i, i+1),
		}
	}
	return all
}

// SharedFault returns the diagnoses of the clusters edge-0, edge-1 and so on, which cannot pull one image.
func SharedFault(now time.Time, clusters int) []diagnosis.Diagnosis {
	all := make([]diagnosis.Diagnosis, clusters)
	for i := range all {
		all[i] = diagnosis.Diagnosis{
			ID: fmt.Sprintf("f1ee%028x", i), Fingerprint: fmt.Sprintf("f1ee%012x", i), Revision: 1,
			Cluster: fmt.Sprint("edge-", i),
			State:   diagnosis.Open, Class: diagnosis.Stuck, Cause: diagnosis.ImageNotFound,
			Severity: diagnosis.Critical, Confidence: diagnosis.High,
			Root:  diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "api"},
			Since: now.Add(-time.Duration(5+i) * time.Minute), OpenedAt: now, UpdatedAt: now,
			Title: "api cannot start: its image does not exist", Explanation: "The registry has no tag 1.2.",
			NextSteps: []string{"Push the image, or go back: kubectl -n shop rollout undo deployment/api"},
			Shared:    "image example.com/api:1.2", Rule: "image",
		}
	}
	return all
}

func workload(name string, i int) diagnosis.Ref {
	return diagnosis.Ref{
		APIVersion: "apps/v1", Kind: "Deployment",
		Namespace: fmt.Sprint("team-", i%200), Name: fmt.Sprint(name, "-", i),
	}
}

func numbered(now time.Time, name string, i int) diagnosis.Diagnosis {
	examples := []func(time.Time) diagnosis.Diagnosis{
		diagnosistest.BadEdit, diagnosistest.CrashLoop, diagnosistest.Fight,
	}
	d := examples[i%3](now)
	was := d.Root
	d.ID, d.Root = fmt.Sprintf("%x%026x", name, i), workload(name, i)
	d.Fingerprint, d.Title = d.ID[:6]+d.ID[22:], d.Root.Name+": "+d.Title
	d.Evidence = append(d.Evidence, diagnosis.Evidence{
		Time: now, Object: d.Root, Source: diagnosis.FromLog, Text: "request r" + fmt.Sprint(i) + "x failed",
	})
	d.Symptoms = slices.Clone(d.Symptoms)
	for j, s := range d.Symptoms {
		if s.CausedBy == was {
			d.Symptoms[j].CausedBy = d.Root
		}
	}
	return d
}
