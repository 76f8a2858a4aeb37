package dump

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/rootspan/rootspan/internal/model/lines"
)

const (
	zipMagic       = "PK\x03\x04"
	tarMagicOffset = 257
	sniffBytes     = 512
	maxZstdWindow  = 128 << 20
)

// content reads a file as what its first bytes say that it is.
func (w *walker) content(at place, in io.Reader) {
	w.files++
	buffered := w.buffer(at, in)
	start, _ := buffered.Peek(sniffBytes) // an error comes again with the next read
	var err error
	switch {
	case at.nesting > w.limits.nesting:
		w.fail(at, overLimit("archives are nested over %d deep; unpack the outer ones", w.limits.nesting))
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		var expanded io.Reader
		if expanded, err = gzip.NewReader(buffered); err == nil {
			w.compressed(at, expanded)
		}
	case bytes.HasPrefix(start, []byte("BZh")) && bytes.Contains(start, []byte("1AY&SY")):
		w.compressed(at, bzip2.NewReader(buffered))
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")):
		err = w.zstd(at, buffered)
	case bytes.HasPrefix(start, []byte(zipMagic)):
		err = w.zipStream(at, buffered)
	case isTar(start):
		err = w.tar(at, buffered)
	case bytes.HasPrefix(start, []byte("\xfd7zXZ")), bytes.HasPrefix(start, []byte("7z\xbc\xaf")):
		w.store.gaps.unreadable(at.name, 0, "xz and 7z are not read; unpack it and give the folder")
	case lines.Binary(start) && !strings.HasSuffix(at.base(), ".log"):
		w.store.gaps.skipped(at.name, 0, "not text")
	default:
		err = w.text(at, buffered)
	}
	w.fail(at, w.check())
	if err != nil && w.failure == nil {
		w.store.gaps.unreadable(at.name, 0, reasonOf(err)+"; what came before was read")
		w.store.listings.distrust(at.name)
	}
}

// isTar reports whether a file's first bytes are a tar header.
func isTar(start []byte) bool {
	return len(start) == sniffBytes && bytes.HasPrefix(start[tarMagicOffset:], []byte("ustar")) &&
		bytes.IndexByte(start, 0) >= 0
}

// buffer returns a buffered reader. Files that are nested equally deep share one, since they are read in turn.
func (w *walker) buffer(at place, in io.Reader) *bufio.Reader {
	for len(w.buffers) <= at.nesting {
		w.buffers = append(w.buffers, bufio.NewReaderSize(nil, 32<<10))
	}
	w.buffers[at.nesting].Reset(in)
	return w.buffers[at.nesting]
}

func (w *walker) text(at place, in io.Reader) error {
	reader := lines.NewReader(in)
	if err := readText(w.store, at, reader); err != nil {
		w.fail(at, err)
	}
	return reader.Err()
}

func (w *walker) compressed(at place, expanded io.Reader) {
	w.files--
	at.nesting++
	w.content(at, &meter{w: w, in: expanded, count: &w.expanded})
}

func (w *walker) zstd(at place, in io.Reader) error {
	decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	w.compressed(at, decoder)
	return nil
}

// inside is the place of an archive's member. The name is only ever shown.
func (p place) inside(name string) place {
	name = strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), "/")
	// An archive of a folder has that folder at its top.
	return place{name: p.name + "/" + name, depth: p.depth + max(0, strings.Count(name, "/")-1), nesting: p.nesting + 1}
}

func (w *walker) tar(at place, in io.Reader) error {
	archive := tar.NewReader(in)
	for w.failure == nil {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader || isLitter(header.Name):
		case header.Typeflag == tar.TypeReg && !isSparse(header):
			w.content(at.inside(header.Name), archive)
		default:
			w.store.gaps.skipped(at.inside(header.Name).name, 0, "not a regular file")
		}
	}
	return nil
}

// isSparse recognises a member whose holes would expand without being counted.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return false
}

// zipFile reads f in place, if it is a zip.
func (w *walker) zipFile(at place, f io.ReaderAt, size int64) bool {
	magic := make([]byte, len(zipMagic))
	if _, err := f.ReadAt(magic, 0); err != nil || string(magic) != zipMagic {
		return false
	}
	w.stored += size
	if err := w.zip(at, f, size); err != nil {
		w.store.gaps.unreadable(at.name, 0, reasonOf(err))
	}
	return true
}

func (w *walker) zipStream(at place, in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, w.limits.bufferedZip+1))
	if err != nil {
		return err
	}
	if int64(len(data)) > w.limits.bufferedZip {
		w.fail(at, overLimit("a zip in a pipe or an archive is limited to %d MiB; save it as a file",
			w.limits.bufferedZip>>20))
		return nil
	}
	return w.zip(at, bytes.NewReader(data), int64(len(data)))
}

func (w *walker) zip(at place, in io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(in, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, member := range archive.File {
		if w.failure != nil || member.FileInfo().IsDir() || isLitter(member.Name) {
			continue
		}
		inner := at.inside(member.Name)
		content, err := member.Open()
		if err != nil {
			w.store.gaps.unreadable(inner.name, 0, reasonOf(err))
			continue
		}
		w.content(inner, &meter{w: w, in: content, count: &w.expanded})
		_ = content.Close() // only read
	}
	return nil
}
