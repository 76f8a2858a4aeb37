package dump

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// place is where a file was found.
type place struct {
	// name is the path for people. Inside an archive it goes on after a slash.
	name string
	// depth counts the folders below the path that the user gave.
	depth int
	// nesting counts the archives and compressions around the file.
	nesting int
}

// segments are the parts of the path, without endings that only say "compressed".
func (p place) segments() []string {
	name := p.name
	for _, ending := range []string{".gz", ".bz2", ".zst"} {
		name = strings.TrimSuffix(name, ending)
	}
	return strings.Split(name, "/")
}

func (p place) base() string {
	segments := p.segments()
	return segments[len(segments)-1]
}

// walker finds the files of an input, and enforces the limits on them.
type walker struct {
	ctx     context.Context
	options Options
	limits  limits
	store   *store

	buffers []*bufio.Reader

	files int
	// stored counts bytes as they lie on disk, and expanded after decompression.
	stored, expanded int64
	// failure is the first error that ends the reading.
	failure error
}

func (w *walker) path(root string) error {
	if root == "-" {
		if w.options.Stdin == nil {
			return errors.New(`the path "-" means standard input, and there is none; name a file`)
		}
		w.content(place{name: "stdin"}, &meter{w: w, in: w.options.Stdin, count: &w.stored})
		return w.failure
	}
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return fmt.Errorf("read the input: %w", err)
	case info.IsDir():
		w.folder(root, 0)
	default:
		if err := w.file(root, 0); err != nil {
			return fmt.Errorf("read the input: %w", err)
		}
	}
	return w.failure
}

func (w *walker) folder(dir string, depth int) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.store.gaps.unreadable(filepath.ToSlash(dir), 0, reasonOf(err))
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if w.failure != nil || isLitter(entry.Name()) {
			continue
		}
		if entry.IsDir() {
			w.folder(name, depth+1)
			continue
		}
		info, err := os.Stat(name)
		if err == nil && !info.Mode().IsRegular() {
			w.store.gaps.skipped(filepath.ToSlash(name), 0,
				"not a regular file; name it as a path of its own to have it read")
			continue
		}
		if err == nil {
			err = w.file(name, depth)
		}
		if err != nil {
			w.store.gaps.unreadable(filepath.ToSlash(name), 0, reasonOf(err))
		}
	}
}

func (w *walker) file(name string, depth int) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	at := place{name: filepath.ToSlash(name), depth: depth}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		w.store.saved = later(w.store.saved, info.ModTime())
	}
	if !info.Mode().IsRegular() || !w.zipFile(at, f, info.Size()) {
		w.content(at, &meter{w: w, in: f, count: &w.stored})
	}
	return nil
}

// isLitter recognises what tools leave in a folder, and the inner folders of a mounted volume.
func isLitter(name string) bool {
	base := path.Base(name)
	return base == ".git" || base == ".DS_Store" || strings.Contains(name, "__MACOSX") ||
		strings.HasPrefix(base, "._") || strings.HasPrefix(base, "..")
}

func reasonOf(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "cut short"
	}
	return err.Error()
}

// fail ends the reading, with the first error given.
func (w *walker) fail(at place, err error) {
	if w.failure == nil && err != nil {
		w.failure = fmt.Errorf("%s: %w", at.name, err)
	}
}

// meter counts what is read, and stops the reading at a limit.
type meter struct {
	w     *walker
	in    io.Reader
	count *int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.w.check(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	*m.count += int64(n)
	if progress := m.w.options.Progress; progress != nil {
		progress(m.w.files, m.w.stored)
	}
	return n, err
}

func (w *walker) check() error {
	switch l := w.limits; {
	case w.failure != nil:
		return w.failure
	case w.store.failure != nil:
		return w.store.failure
	case w.files > l.files:
		return overLimit("the input holds over %d files; give only the folders that matter", l.files)
	case max(w.stored, w.expanded) > l.bytes:
		return overLimit("the input is over the limit of %d GiB; give only the folders that matter", l.bytes>>30)
	case w.expanded > l.freeExpansion+l.ratio*w.stored:
		return overLimit("the archive expands to over %d times its size; "+
			"if you trust it, unpack it and give the folder", l.ratio)
	}
	return w.ctx.Err()
}
