package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/truth"
)

// save keeps both answers, and the scenario's part of the cluster as a case in the format of testdata/cases.
func (l *lab) save(ctx context.Context, r *result, oneShot []diagnosis.Diagnosis) error {
	files, err := l.caseFiles(ctx, r.scenario)
	folders := []string{filepath.Join(l.out, r.name, "case")}
	if r.Traffic { // with its spans, a case is too large to keep
		var spansErr error
		files["input/"+spansFile], spansErr = l.archive.read(r.namespace)
		err = errors.Join(err, spansErr)
	} else if l.cases != "" {
		folders = append(folders, filepath.Join(l.cases, "lab-"+r.name))
	}
	for _, folder := range folders {
		err = errors.Join(err, os.RemoveAll(folder))
		for name, content := range files {
			err = errors.Join(err, writeFile(filepath.Join(folder, name), content))
		}
	}
	return errors.Join(err,
		l.writeResult(r, "collector.json", l.latest(r.concerns)),
		l.writeResult(r, "one-shot.json", oneShot))
}

// saveWholeWatch keeps the writes up to the end of the repair, for when a diagnosis does not resolve.
func (l *lab) saveWholeWatch(r *result) error {
	watch, err := zippedLines(l.recorder.history(r.sees))
	return errors.Join(err, writeFile(filepath.Join(l.out, r.name, "watch.jsonl.gz"), watch))
}

func (l *lab) writeResult(r *result, name string, value any) error {
	return writeJSON(filepath.Join(l.out, r.name, name), value)
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	return errors.Join(err, writeFile(path, text))
}

func writeFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600))
}

func (l *lab) caseFiles(ctx context.Context, s *scenario) (map[string][]byte, error) {
	now := time.Now().UTC()
	objects, changes := l.recorder.present(s.sees), l.recorder.history(s.sees)
	slices.SortFunc(objects, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetKind(), b.GetKind()), cmp.Compare(a.GetName(), b.GetName()))
	})
	files, logErr := l.containerLogs(ctx, objects)
	var listErr, watchErr, truthErr error
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": objects}
	files["input/cluster.json.gz"], listErr = zippedLines([]any{list})
	files["input/watch.jsonl.gz"], watchErr = zippedLines(changes)
	files["expected.json"], truthErr = json.MarshalIndent(truth.Case{
		Story:  s.Story,
		Source: "Recorded on a real node, from test/lab/scenarios/" + s.name + ".yaml", Labels: "model-labelled",
		Now: now.Truncate(time.Second).Add(time.Second), Diagnoses: s.Truth, Allow: s.Allow,
		Secrets: []string{pullPassword, databasePassword}, KnownFailure: s.KnownFailure,
	}, "", "  ")
	return files, errors.Join(logErr, listErr, watchErr, truthErr)
}

// sees reports whether an object belongs in the scenario's case: its own, its node, and the events of either.
func (s *scenario) sees(o *unstructured.Unstructured) bool {
	subject, _, _ := unstructured.NestedString(o.Object, "involvedObject", "name")
	return s.has(o.GetNamespace(), o.GetName()) || subject == s.node || o.GetKind() == "Node" && o.GetName() == s.node
}

// containerLogs reads what `kubectl logs` would, with and without --previous.
func (l *lab) containerLogs(ctx context.Context, objects []*unstructured.Unstructured) (map[string][]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	files := map[string][]byte{}
	for _, object := range objects {
		if object.GetKind() != "Pod" {
			continue
		}
		var pod corev1.Pod
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &pod); err != nil {
			return files, err
		}
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			for suffix, previous := range map[string]bool{".log": false, ".previous.log": true} {
				options := &corev1.PodLogOptions{
					Container: container.Name, Previous: previous, TailLines: new(int64(200)),
				}
				// An error means that there is no such run, or no kubelet to ask; rootspan meets the same.
				if text, err := l.cluster.Core.Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx); err == nil {
					files[filepath.Join("input/logs", pod.Namespace, pod.Name, container.Name+suffix)] = text
				}
			}
		}
	}
	return files, nil
}

func zippedLines[T any](values []T) ([]byte, error) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	encoder := json.NewEncoder(writer)
	var err error
	for _, value := range values {
		err = errors.Join(err, encoder.Encode(value))
	}
	err = errors.Join(err, writer.Close())
	return zipped.Bytes(), err
}
