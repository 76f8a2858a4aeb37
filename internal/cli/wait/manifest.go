package wait

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// MaxManifestBytes bounds one file of manifests.
const MaxManifestBytes = 64 << 20

// manifest is as much of an object as names it.
type manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name         string         `json:"name"`
		GenerateName string         `json:"generateName"`
		Namespace    string         `json:"namespace"`
		Annotations  map[string]any `json:"annotations"`
	} `json:"metadata"`
	Items []manifest `json:"items"`
}

// ReadManifests returns the objects in what `kubectl apply -f` takes: files,
// folders without their subfolders, and "-". Unlike the reader of dumps it
// passes over nothing, since an object that it missed would not be waited for.
func ReadManifests(paths []string, stdin io.Reader) ([]observation.Ref, error) {
	var refs []observation.Ref
	for _, path := range paths {
		before := len(refs)
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if refs, err = readFile(file, stdin, refs); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
		if len(refs) == before {
			return nil, fmt.Errorf("%s: holds no object; give it what was given to kubectl apply", path)
		}
	}
	return refs, nil
}

func filesAt(path string) ([]string, error) {
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return nil, errors.New("a URL is not fetched; pipe what it holds to -f -")
	}
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // opening it tells the error
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

func readFile(path string, in io.Reader, refs []observation.Ref) ([]observation.Ref, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		in = file
	}
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxManifestBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxManifestBytes {
		return nil, fmt.Errorf("over the limit of %d MiB; split it", MaxManifestBytes>>20)
	}
	// YAML takes a lone CR for a line break, and the splitter of documents does not.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if line := runTogether(text); line > 0 {
		return nil, fmt.Errorf("line %d: a second object begins, with no --- before it", line)
	}
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096)
	for number := 1; ; number++ {
		var m *manifest
		if err = decoder.Decode(&m); errors.Is(err, io.EOF) {
			return refs, nil
		} else if err != nil {
			err = fmt.Errorf("not a Kubernetes object in YAML or JSON (%w)", err)
		} else if m != nil {
			refs, err = m.addTo(refs)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

// runTogether returns the line of a document's second kind, as after `cat *.yaml`, where the decoder would keep
// only the last object.
func runTogether(text []byte) int {
	number, seen := 0, false
	for line := range bytes.Lines(text) {
		number++
		switch {
		case bytes.HasPrefix(line, []byte("---")):
			seen = false
		case bytes.HasPrefix(line, []byte("kind:")) && seen:
			return number
		case bytes.HasPrefix(line, []byte("kind:")):
			seen = true
		}
	}
	return 0
}

func (m *manifest) addTo(refs []observation.Ref) (_ []observation.Ref, err error) {
	switch {
	case strings.HasPrefix(m.APIVersion, "kustomize.config.k8s.io/"):
		return nil, errors.New("a kustomization is not built; pipe `kubectl kustomize FOLDER` to -f -")
	case m.Kind == "" || m.APIVersion == "":
		return nil, errors.New("it has no apiVersion or no kind, so it is no Kubernetes object")
	case strings.HasSuffix(m.Kind, "List") && m.Metadata.Name == "":
		for i, item := range m.Items {
			if item.Kind == "" && m.Kind != "List" {
				item.APIVersion, item.Kind = m.APIVersion, strings.TrimSuffix(m.Kind, "List")
			}
			if refs, err = item.addTo(refs); err != nil {
				return nil, fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return refs, nil
	case m.Metadata.Annotations["helm.sh/hook"] != nil: // Helm makes and deletes these itself, or never
		return refs, nil
	case m.Metadata.Name == "" && m.Metadata.GenerateName != "":
		return nil, fmt.Errorf("the %s has only a generateName; pipe `kubectl create -o yaml` to -f -", m.Kind)
	case m.Metadata.Name == "":
		return nil, fmt.Errorf("the %s has no metadata.name", m.Kind)
	}
	return append(refs, observation.Ref{
		APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name,
	}), nil
}
