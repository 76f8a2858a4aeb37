package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/truth"
)

// These are in the images and the registry, so no diagnosis may show them.
const (
	pullPassword     = "pull-password-1"
	databasePassword = "app-password-1"
)

// scenario is a file of test/lab/scenarios, whose README describes the fields.
type scenario struct {
	name, namespace, node string

	Story        string            `json:"story"`
	Healthy      string            `json:"healthy"`
	Files        map[string]string `json:"files"`
	Setup        string            `json:"setup"`
	Sync         string            `json:"sync"`
	Fault        string            `json:"fault"`
	Truth        []truth.Fault     `json:"truth"`
	Allow        []string          `json:"allow"`
	Trace        []string          `json:"trace"`
	Repair       string            `json:"repair"`
	Within       metav1.Duration   `json:"within"`
	OwnNode      bool              `json:"own_node"`
	Traffic      bool              `json:"traffic"`
	KnownFailure string            `json:"known_failure"`
}

func loadScenarios(files []string) ([]*scenario, error) {
	var all []*scenario
	var errs error
	for _, file := range files {
		s, err := loadScenario(file)
		if err != nil {
			errs = errors.Join(errs, fmt.Errorf("%s: %w; test/lab/scenarios/README.md describes the format", file, err))
		}
		all = append(all, s)
	}
	return all, errs
}

func loadScenario(file string) (*scenario, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	// As JSON it is UTF-8, however it was saved, and so the variables can be replaced in it.
	if text, err = yaml.YAMLToJSONStrict(text); err != nil {
		return nil, err
	}
	s := &scenario{
		name: strings.TrimSuffix(filepath.Base(file), ".yaml"), node: sharedNode,
		Within: metav1.Duration{Duration: 4 * time.Minute},
	}
	if err := yaml.UnmarshalStrict(text, s); err != nil {
		return nil, err
	}
	// The file's name would give the answer away.
	s.namespace = fmt.Sprintf("team-%08x", crc32.ChecksumIEEE([]byte(s.name)))
	if s.OwnNode {
		s.node = "node-" + s.namespace
	}
	filled := strings.NewReplacer("$NS", s.namespace, "$NODE", s.node).Replace(string(text))
	if err := yaml.UnmarshalStrict([]byte(filled), s); err != nil {
		return nil, err
	}
	return s, s.validate()
}

func (s *scenario) validate() error {
	switch {
	case s.Story == "" || s.Fault == "":
		return errors.New("story and fault must be set")
	case s.Traffic && s.OwnNode:
		return errors.New("HotROD runs on the shared node, so traffic and own_node do not go together")
	case len(s.Truth) > 0 && s.Repair == "":
		return errors.New("a scenario with a truth needs a repair")
	case slices.ContainsFunc(s.Truth, isIncomplete):
		return errors.New("each truth needs a root, a class and a cause")
	}
	for path := range s.Files {
		if !filepath.IsLocal(path) {
			return fmt.Errorf("the file %q must be inside the scenario's folder", path)
		}
	}
	return nil
}

func isIncomplete(f truth.Fault) bool {
	return len(f.Root) == 0 || len(f.Class) == 0 || len(f.Cause) == 0
}

// nameVictim completes the truth with a name that only the fault step could know, such as a pod's.
func (s *scenario) nameVictim(folder string) error {
	for _, fault := range s.Truth {
		if i := slices.Index(fault.Mentions, "$VICTIM"); i >= 0 {
			name, err := os.ReadFile(filepath.Join(folder, "victim"))
			if fault.Mentions[i] = strings.TrimSpace(string(name)); fault.Mentions[i] == "" {
				return errors.Join(errors.New("the fault step wrote no name to the file victim"), err)
			}
		}
	}
	return nil
}

// has reports whether an object is the scenario's. Its cluster-wide objects have the namespace in their names.
func (s *scenario) has(namespace, name string) bool {
	return namespace == s.namespace || strings.Contains(name, s.namespace)
}

// concerns reports whether a diagnosis is about the scenario.
func (s *scenario) concerns(d diagnosis.Diagnosis) bool {
	isOwn := func(symptom diagnosis.Symptom) bool { return s.has(symptom.Object.Namespace, symptom.Object.Name) }
	return s.has(d.Root.Namespace, d.Root.Name) || slices.ContainsFunc(d.Symptoms, isOwn)
}

func (s *scenario) isTrueRoot(root diagnosis.Ref) bool {
	return slices.ContainsFunc(s.Truth, func(f truth.Fault) bool { return truth.Among(root, f.Root) })
}

// expects reports whether a diagnosis at that root is no false alarm.
func (s *scenario) expects(root diagnosis.Ref) bool {
	return s.isTrueRoot(root) || truth.Among(root, s.Allow)
}

// onlyAllows reports whether a diagnosis at that root is neither needed nor wrong.
func (s *scenario) onlyAllows(root diagnosis.Ref) bool { return s.expects(root) && !s.isTrueRoot(root) }
