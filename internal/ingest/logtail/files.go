package logtail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxFileTail is how much of a log file's end is read. The runtime's prefixes can outweigh short lines.
const maxFileTail = 8 * observation.MaxLogBytes

// Opener opens the end of a log.
type Opener = func(context.Context, Request) (io.ReadCloser, error)

// PreferFiles reads from a kubelet's log directory, if one is named, and turns to fallback where that fails.
func PreferFiles(directory string, fallback Opener) Opener {
	if directory == "" {
		return fallback
	}
	return func(ctx context.Context, r Request) (io.ReadCloser, error) {
		text, fileErr := readFile(directory, r)
		if fileErr == nil {
			return io.NopCloser(bytes.NewReader(text)), nil
		}
		body, err := fallback(ctx, r)
		if err != nil && !apierrors.IsForbidden(err) {
			err = fmt.Errorf("%w (and from the node's own files: %w)", err, fileErr)
		}
		return body, err
	}
}

// attemptOf numbers a run as the kubelet does. The count of restarts moves only when the next run starts.
func attemptOf(status observation.ContainerStatus, previous bool) int32 {
	if previous && !status.Running.IsZero() {
		return status.Restarts - 1
	}
	return status.Restarts
}

// readFile reads NAMESPACE_POD_UID/CONTAINER/ATTEMPT.log. No link leads it out of the directory.
func readFile(directory string, r Request) ([]byte, error) {
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	isOfPod := func(name string) bool { return strings.HasPrefix(name, r.Namespace+"_"+r.Pod+"_") }
	pod, err := newest(root.FS(), ".", isOfPod)
	if err != nil {
		return nil, fmt.Errorf("find the pod in %s: %w", directory, err)
	}
	container, current := path.Join(pod, r.Container), strconv.Itoa(int(r.Attempt))+".log"
	raw, whole, err := fileEnd(root, path.Join(container, current), maxFileTail)
	if err != nil {
		return nil, err
	}
	if whole && bytes.Count(raw, []byte("\n")) < r.Lines {
		// It may just have been rotated. The kubelet leaves the latest of the older parts uncompressed.
		isPart := func(name string) bool {
			return strings.HasPrefix(name, current+".") &&
				!strings.HasSuffix(name, ".gz") && !strings.HasSuffix(name, ".tmp")
		}
		if part, err := newest(root.FS(), container, isPart); err == nil {
			earlier, _, _ := fileEnd(root, part, maxFileTail-int64(len(raw))) // the current part is enough to go on
			raw = append(earlier, raw...)
		}
	}
	return decodeCRI(raw, r.Lines)
}

// newest returns the path of the entry that fits and was written last.
func newest(files fs.FS, directory string, fits func(name string) bool) (string, error) {
	entries, err := fs.ReadDir(files, directory)
	if err != nil {
		return "", err
	}
	var found string
	var latest time.Time
	for _, entry := range entries {
		if !fits(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && !info.ModTime().Before(latest) {
			found, latest = path.Join(directory, entry.Name()), info.ModTime()
		}
	}
	if found == "" {
		return "", fs.ErrNotExist
	}
	return found, nil
}

// fileEnd returns the whole lines within a file's last limit bytes, and whether they are all of it.
func fileEnd(root *os.Root, name string, limit int64) (end []byte, whole bool, err error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, false, err
	}
	if !info.Mode().IsRegular() {
		return nil, false, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	start := max(0, info.Size()-limit)
	end, err = io.ReadAll(io.NewSectionReader(file, start, limit))
	if start > 0 {
		_, end, _ = bytes.Cut(end, []byte("\n"))
	}
	return end, start == 0, err
}

// decodeCRI returns the last lines of what a container printed. A runtime writes
// "TIME STREAM TAG TEXT", with the tag P where the stream's line goes on in its next record.
func decodeCRI(raw []byte, lines int) ([]byte, error) {
	var printed [][]byte
	unfinished := map[string]int{} // each stream's place in printed
	for record := range bytes.Lines(raw) {
		fields := bytes.SplitN(bytes.TrimSuffix(record, []byte("\n")), []byte(" "), 4)
		if len(fields) < 3 || string(fields[1]) != "stdout" && string(fields[1]) != "stderr" {
			continue // cut short by a full disk or a lost node
		}
		stream := string(fields[1])
		at, goesOn := unfinished[stream]
		if !goesOn {
			at, printed = len(printed), append(printed, nil)
		}
		if len(fields) == 4 {
			printed[at] = append(printed[at], fields[3]...)
		}
		if delete(unfinished, stream); bytes.HasPrefix(fields[2], []byte("P")) {
			unfinished[stream] = at
		}
	}
	switch {
	case len(printed) > 0:
		return append(bytes.Join(printed[max(0, len(printed)-lines):], []byte("\n")), '\n'), nil
	case len(raw) > 0:
		return nil, errors.New("the file is not in the CRI log format")
	}
	return nil, nil
}
