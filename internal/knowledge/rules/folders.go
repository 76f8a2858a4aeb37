package rules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on what is read. A ConfigMap holds no more than MaxFileBytes either.
const (
	MaxFileBytes  = 1 << 20
	MaxTotalBytes = 8 << 20
	maxEntries    = 5000
)

// configMapLink is the link that the kubelet swaps to update a mounted ConfigMap all at once.
const configMapLink = "..data"

// ReadFiles reads the files named, and the YAML and JSON files in and below the
// folders named, hidden ones aside. Of a mounted ConfigMap it reads one whole version.
func ReadFiles(paths []string) ([]File, error) {
	const tries = 3
	for try := 1; ; try++ {
		f := finder{versions: map[string]string{}}
		var err error
		for _, path := range paths {
			err = errors.Join(err, f.add(path, true))
		}
		switch swapped := f.swapped(); {
		case swapped == "" && err != nil:
			return nil, err
		case swapped == "":
			return f.files, nil
		case try == tries:
			return nil, fmt.Errorf("%s kept changing while it was read", swapped)
		}
	}
}

type finder struct {
	files []File
	// seen keeps a file that is reached twice from clashing with itself, and ends a loop of links.
	seen           []fs.FileInfo
	versions       map[string]string // the target of configMapLink, by folder
	bytes, entries int
}

func (f *finder) noteVersion(folder string) {
	if _, noted := f.versions[folder]; !noted {
		f.versions[folder], _ = os.Readlink(filepath.Join(folder, configMapLink)) // most folders have none
	}
}

// swapped returns a folder whose ConfigMap was updated since it was first looked at.
func (f *finder) swapped() string {
	for folder, version := range f.versions {
		if now, _ := os.Readlink(filepath.Join(folder, configMapLink)); now != version {
			return folder
		}
	}
	return ""
}

func (f *finder) add(path string, named bool) error {
	if named {
		f.noteVersion(filepath.Dir(path))
	}
	wanted := named || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
	info, err := os.Stat(path)
	switch {
	case err != nil && !wanted:
		return nil // a broken link that would not have been read
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such file or folder", path)
	case err != nil:
		return err
	case !info.IsDir() && !wanted,
		slices.ContainsFunc(f.seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		return nil
	case !info.IsDir() && !info.Mode().IsRegular() && !named:
		return fmt.Errorf("%s: not a regular file", path)
	}
	if f.seen = append(f.seen, info); info.IsDir() {
		return f.addFolder(path)
	}
	return f.addFile(path)
}

func (f *finder) addFolder(folder string) error {
	f.noteVersion(folder)
	// The kubelet adds and removes the links to a ConfigMap's keys after the swap, so only its target is in step.
	source := folder
	if f.versions[folder] != "" {
		source = filepath.Join(folder, configMapLink)
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if f.entries += len(entries); f.entries > maxEntries {
		return fmt.Errorf("%s: over %d files to look through; name a folder that holds only rules", folder, maxEntries)
	}
	first := len(f.files)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := f.add(filepath.Join(source, entry.Name()), false); err != nil {
			return err
		}
	}
	for i := first; i < len(f.files) && source != folder; i++ {
		f.files[i].Name = filepath.Join(folder, strings.TrimPrefix(f.files[i].Name, source))
	}
	return nil
}

func (f *finder) addFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	switch f.bytes += len(text); {
	case err != nil:
		return err
	case len(text) > MaxFileBytes:
		return fmt.Errorf("%s: over the limit of %d MiB for a rule file; split it", path, MaxFileBytes>>20)
	case f.bytes > MaxTotalBytes:
		return fmt.Errorf("%s: with it the rule files are over their limit of %d MiB together", path, MaxTotalBytes>>20)
	}
	f.files = append(f.files, File{Name: path, Text: text})
	return nil
}
