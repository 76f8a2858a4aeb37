// Package diagnosistest holds diagnoses for the tests of what lies downstream of the engine.
package diagnosistest

import (
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// CrashLoop returns a critical diagnosis that opened at now and began three days before.
func CrashLoop(now time.Time) diagnosis.Diagnosis {
	operator := diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "net", Name: "operator"}
	pod := diagnosis.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "net", Name: "operator-5d8f7"}
	typha := diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "net", Name: "typha"}
	service := diagnosis.Ref{APIVersion: "v1", Kind: "Service", Namespace: "net", Name: "typha"}
	since := now.Add(-72 * time.Hour)
	return diagnosis.Diagnosis{
		ID: "0af7651916cd43dd8448eb211c80319c", Fingerprint: "5b1c0e7a9d3f2468", Revision: 1, Cluster: "prod-eu",
		State: diagnosis.Open, Class: diagnosis.CrashLoop, Cause: diagnosis.DNSTimeout,
		Severity: diagnosis.Critical, Confidence: diagnosis.High, Root: operator,
		Since: since, OpenedAt: now, UpdatedAt: now,
		Title: "operator crash-loops: looking up api.example.net times out",
		Explanation: "Each of 718 runs exits with code 1 after 30 s. The dial error names no address, " +
			"so the name was never resolved.",
		NextSteps: []string{
			"Check the cluster's DNS pods: kubectl -n kube-system get pods -l k8s-app=kube-dns -o wide --show-labels",
			"If they are healthy, check the resolver of the node.",
		},
		NotSeen: []string{"The log of the DNS pods."},
		Facts:   map[string]any{"restarts": int64(718), "endpoint": "api.example.net:443"},
		Evidence: []diagnosis.Evidence{
			{
				Time: now.Add(-time.Minute), Object: pod, Source: diagnosis.FromLog,
				Text: `Get "https://api.example.net:443/api": dial tcp: i/o timeout`,
			},
			{
				Time: now.Add(-time.Minute), Object: pod, Source: diagnosis.FromEvent,
				Text: "Back-off restarting failed container", Count: 718,
			},
		},
		Trigger: &diagnosis.Evidence{
			Time: since, Object: operator, Source: diagnosis.FromChange, Text: "helm changed dnsPolicy",
		},
		Symptoms: []diagnosis.Symptom{
			{
				Object: typha, Summary: "0 of 2 replicas are ready", Since: since.Add(time.Minute),
				CausedBy: operator, Through: "its controller",
			},
			{Object: pod, Summary: "restarted 718 times", Since: since, CausedBy: operator, Through: "its workload"},
			{Object: service, Summary: "has no endpoints", CausedBy: typha, Through: "the pods that it selects"},
		},
		SymptomCount: 5, PodCount: 3,
		Timeline: []diagnosis.Moment{
			{Time: now.Add(-7 * time.Minute), End: now.Add(-390 * time.Second), Text: "exit code 1"},
			{Time: now.Add(-90 * time.Second), End: now.Add(-time.Minute), Text: "exit code 1"},
		},
		Rule: "crashloop",
	}
}

// Fight returns a warning about two writers, which opened at now.
func Fight(now time.Time) diagnosis.Diagnosis {
	store := diagnosis.Ref{APIVersion: "example.com/v1", Kind: "Store", Namespace: "shop", Name: "orders"}
	return diagnosis.Diagnosis{
		ID: "4bf92f3577b34da6a3ce929d0e0e4736", Fingerprint: "77aa01c2e4b6d8f0", Revision: 1, Cluster: "prod-eu",
		State: diagnosis.Open, Class: diagnosis.ReconcileLoop, Cause: diagnosis.FieldFight + ".normalised",
		Severity: diagnosis.Warning, Confidence: diagnosis.Medium, Root: store,
		Since: now.Add(-10 * time.Minute), OpenedAt: now, UpdatedAt: now,
		Title:       "argocd and store-operator keep overwriting spec.url of orders",
		Explanation: "The field changed 40 times in 10 minutes.",
		NextSteps:   []string{"Write the value in Git as the operator does."},
		Fight: &diagnosis.Fight{Path: "spec.url", Difference: "a trailing slash", Sides: []diagnosis.Side{
			{Writer: "argocd", Value: `"https://s3.example.com/"`},
			{Writer: "store-operator", Value: `"https://s3.example.com"`},
		}},
		Timeline: []diagnosis.Moment{
			{Time: now.Add(-30 * time.Second), Actor: "argocd", Text: "adds the slash"},
			{Time: now.Add(-15 * time.Second), Actor: "store-operator", Text: "removes the slash"},
		},
		Rule: "fight", Team: "storage", Runbook: "https://runbooks.example.com/fights",
	}
}

// Slowdown is a diagnosis from an application's spans, with one example trace.
func Slowdown(now time.Time) diagnosis.Diagnosis {
	payment := diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "payment"}
	since := now.Add(-2 * time.Minute)
	return diagnosis.Diagnosis{
		ID: "5b1c9a104c5b4f6e8a2b1c0d9e8f7a01", Fingerprint: "9e1d8e02b7f5a901", Revision: 1, Cluster: "prod-eu",
		State: diagnosis.Open, Class: diagnosis.Timeout, Cause: "response_timeout.slow_service",
		Severity: diagnosis.Warning, Confidence: diagnosis.High,
		Root: payment, Since: since, OpenedAt: now, UpdatedAt: now,
		Title: "checkout is slow: payment is 40 times slower", NextSteps: []string{"Open an example trace."},
		Evidence: []diagnosis.Evidence{{
			Time: since, Object: payment, Source: diagnosis.FromTrace,
			Text: "90 of its latest 90 requests take about 400 ms",
		}},
		Traced: true,
		Traces: []diagnosis.Trace{
			{ID: "0af7651916cd43dd8448eb211c80319c", Time: now.Add(-time.Minute), Operation: "POST /charge"},
		},
	}
}

// BadEdit returns a crash loop that opened at now, two minutes after an edit of its ConfigMap.
// It has an earlier episode.
func BadEdit(now time.Time) diagnosis.Diagnosis {
	proxy := diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "proxy"}
	settings := diagnosis.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "proxy-settings"}
	pod := diagnosis.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "proxy-7c9d4"}
	edited, since, yesterday := now.Add(-2*time.Minute), now.Add(-time.Minute), now.Add(-26*time.Hour)
	edit := `data.workers from "4" to "four"`
	return diagnosis.Diagnosis{
		ID: "7d3e9a104c5b4f6e8a2b1c0d9e8f7a6b", Fingerprint: "c41d8e02b7f5a936", Revision: 1, Cluster: "prod-eu",
		State: diagnosis.Open, Class: diagnosis.CrashLoop, Cause: diagnosis.BadConfig,
		Severity: diagnosis.Critical, Confidence: diagnosis.High, Root: proxy,
		Since: since, OpenedAt: now, UpdatedAt: now,
		Title:       `proxy crash-loops: it rejects the value "four" in its configuration`,
		Explanation: "Each of 3 runs exits with code 1 at once.",
		NextSteps:   []string{"Undo the edit of ConfigMap proxy-settings."},
		Evidence: []diagnosis.Evidence{{
			Time: since, Object: pod, Source: diagnosis.FromLog, Text: `invalid value "four" in /etc/proxy/workers`,
		}},
		Trigger: &diagnosis.Evidence{
			Time: edited, Object: settings, Source: diagnosis.FromChange,
			Text: "kubectl edit changed " + edit + " in ConfigMap proxy-settings",
		},
		Changes: []diagnosis.Change{
			{Time: edited, Object: settings, Writer: "kubectl edit", Text: edit, UsedBy: []diagnosis.Ref{proxy}},
			{Time: since.Add(-5 * time.Second), Object: proxy, Writer: "kubectl rollout", Text: "restarted"},
		},
		Earlier: []diagnosis.Episode{{
			ID: "1f2e3d4c5b6a79880796a5b4c3d2e1f0", Since: yesterday, ResolvedAt: yesterday.Add(20 * time.Minute),
			Resolution: `It lasted 18 minutes. ` +
				`Just before it recovered, helm changed data.workers from "four" to "4" in ConfigMap proxy-settings.`,
		}},
		EarlierCount: 1,
		Symptoms: []diagnosis.Symptom{
			{Object: pod, Summary: "restarted 3 times", Since: since, CausedBy: proxy, Through: "its workload"},
		},
		SymptomCount: 1, PodCount: 1,
		Timeline: []diagnosis.Moment{
			{Time: since, End: since.Add(time.Second), Text: "exit code 1"},
			{Time: since.Add(12 * time.Second), End: since.Add(13 * time.Second), Text: "exit code 1"},
			{Time: since.Add(40 * time.Second), End: since.Add(41 * time.Second), Text: "exit code 1"},
		},
		Rule: "crashloop", Team: "retail",
	}
}

// Sharpened returns the next revision of d, with another cause and title.
func Sharpened(d diagnosis.Diagnosis, at time.Time) diagnosis.Diagnosis {
	d.Revision++
	d.UpdatedAt = at
	d.Cause, d.Title = diagnosis.DNSNotFound, "the name api.example.net does not exist"
	return d
}

// Resolved returns the revision that ends d.
func Resolved(d diagnosis.Diagnosis, at time.Time) diagnosis.Diagnosis {
	d.Revision++
	d.State, d.UpdatedAt, d.ResolvedAt = diagnosis.Resolved, at, at
	d.Resolution = "It recovered after helm changed dnsPolicy."
	return d
}

// Hostile returns a diagnosis that has text wherever a cluster could put it.
func Hostile(now time.Time, text string) diagnosis.Diagnosis {
	d := Fight(now)
	ref := diagnosis.Ref{Kind: text, Namespace: text, Name: text}
	d.ID, d.Fingerprint = "00f067aa0ba902b700f067aa0ba902b7", "00f067aa0ba902b7"
	d.Cluster, d.Root, d.Title, d.Explanation, d.Team, d.Runbook = text, ref, text, text, text, text
	d.NextSteps, d.NotSeen = []string{text + ": kubectl get " + text}, []string{text}
	d.Facts = map[string]any{text: text}
	d.Evidence = []diagnosis.Evidence{{Object: ref, Source: diagnosis.FromLog, Text: text}}
	d.Trigger = &d.Evidence[0]
	d.Symptoms, d.SymptomCount = []diagnosis.Symptom{{Object: ref, Summary: text, CausedBy: ref, Through: text}}, 1
	d.Changes = []diagnosis.Change{{Time: now, Object: ref, Writer: text, Text: text, UsedBy: []diagnosis.Ref{ref}}}
	d.Earlier, d.EarlierCount = []diagnosis.Episode{{ID: text, Since: now, ResolvedAt: now, Resolution: text}}, 1
	d.Timeline = []diagnosis.Moment{{Time: now, Actor: text, Text: text}}
	d.Fight = &diagnosis.Fight{Path: text, Difference: text, Sides: []diagnosis.Side{{Writer: text, Value: text}, {}}}
	return d
}

// Gap returns a gap whose text ends in a command.
func Gap() diagnosis.Gap {
	return diagnosis.Gap{
		Reason: "forbidden", Subject: "pods/log",
		Text: "Logs cannot be read. Check: kubectl auth can-i get pods/log",
	}
}

// Report returns a report of the diagnoses, with one gap.
func Report(now time.Time, diagnoses ...diagnosis.Diagnosis) diagnosis.Report {
	return diagnosis.Report{
		Now: now, Diagnoses: diagnoses, Gaps: []diagnosis.Gap{Gap()},
		Seen: diagnosis.Seen{Objects: 42, Events: 7, Logs: 1},
	}
}
