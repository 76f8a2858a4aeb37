package gather

import (
	"fmt"
	"time"
)

// A style writes one record of a program's log.
type style func(w *writer, at time.Time) string

var styles = []style{klog, klog, klog, zap, logfmt, access}

// log writes records with the stamps of `--timestamps`, or with those of the runtime's own files, up to an end.
func (w *writer) log(write style, size int, stream string, end time.Time) []byte {
	return w.records(size, end, func(at time.Time) string {
		return at.Format("2006-01-02T15:04:05.000000000Z07:00") + " " + stream + write(w, at)
	})
}

func (w *writer) records(size int, end time.Time, record func(time.Time) string) (text []byte) {
	const perByte = 2 * time.Millisecond
	for len(text) < size {
		at := end.Add(-time.Duration(size-len(text))*perByte - time.Duration(w.IntN(1e8)))
		text = append(append(text, record(at)...), '\n')
	}
	return text
}

func (w *writer) sentence() string {
	object := "openshift-" + w.noun() + "/" + w.noun() + "-" + w.suffix(5)
	switch w.IntN(12) {
	case 0:
		return fmt.Sprintf("Caches populated for *v1.%s from k8s.io/client-go@v0.31.1/tools/cache/reflector.go:243",
			capital(w.noun()))
	case 1:
		return fmt.Sprintf("Waited for %.6fs due to client-side throttling, not priority and fairness, request: "+
			"GET:https://172.30.0.1:443/api/v1/namespaces/%s?resourceVersion=%d", 1+w.Float64(), object, w.IntN(1e7))
	case 2:
		return fmt.Sprintf(`Event(v1.ObjectReference{Kind:"Deployment", Name:%q, UID:%q, FieldPath:""}): `+
			`type: 'Normal' reason: '%sUpdated' Updated %s because it changed`,
			w.noun(), w.uid(), capital(w.noun()), object)
	case 3:
		return fmt.Sprintf(`"Finished syncing %s" key=%q duration="%.3fms"`, w.noun(), object, 90*w.Float64())
	case 4:
		return fmt.Sprintf(`"HTTP" verb="GET" URI="/apis/%s.openshift.io/v1/%ss?limit=500" latency="%.3fms" `+
			`audit-ID=%q srcIP="%s:%d" resp=200`,
			w.noun(), w.noun(), 20*w.Float64(), w.uid(), w.address(), 32768+w.IntN(28000))
	case 5:
		return fmt.Sprintf(`Operation cannot be fulfilled on %ss %q: the object has been modified; `+
			`please apply your changes to the latest version and try again`, w.noun(), w.noun())
	case 6:
		return fmt.Sprintf(`status diff {"status":{"conditions":[{"message":%q,"reason":"AsExpected",`+
			`"type":"%sAvailable"}]}}`,
			w.prose(12), capital(w.camel()))
	}
	return fmt.Sprintf("%s %s %s for %s", capital(w.pick(verbs...)), w.noun(), w.noun(), object)
}

func klogHeader(w *writer, at time.Time, process int) string {
	return fmt.Sprintf("%s%s %7d %s_%s.go:%d] ", w.letters("IIIIIIIIIIIIIIIIIIWE", 1),
		at.Format("0102 15:04:05.000000"),
		process, w.noun(), w.pick(verbs...), 20+w.IntN(900))
}

func klog(w *writer, at time.Time) string { return klogHeader(w, at, 1) + w.sentence() }

func zap(w *writer, at time.Time) string {
	return fmt.Sprintf(`{"level":%q,"ts":%q,"caller":"%s/%s.go:%d","msg":%q,"reconcileID":%q}`,
		w.pick("info", "info", "debug"),
		at.Format(time.RFC3339Nano), w.noun(), w.pick(verbs...), w.IntN(700), w.sentence(), w.uid())
}

func logfmt(w *writer, at time.Time) string {
	return fmt.Sprintf(`time=%q level=info msg=%q id=%s`, at.Format(time.RFC3339), w.sentence(), w.hex(12))
}

func access(w *writer, at time.Time) string {
	return fmt.Sprintf(`%s - - [%s] "GET /%s/%s?watch=%d HTTP/1.1" 200 %d "-" "kube-probe/1.31"`,
		w.address(), at.Format("02/Jan/2006:15:04:05 -0700"), w.noun(), w.noun(), w.IntN(1e5), w.IntN(9000))
}

// journal is what journalctl prints of a host's service.
func (w *writer) journal(service string, size int) []byte {
	return w.records(size, taken, func(at time.Time) string {
		head := fmt.Sprintf("%s ip-10-0-%d-17 %s[2291]: ", at.Format("Jan 02 15:04:05.000000"), 128+w.IntN(3), service)
		pod := fmt.Sprintf("openshift-%s/%s-%s", w.noun(), w.noun(), w.suffix(5))
		switch n := w.IntN(4); {
		case service == "crio":
			return head + fmt.Sprintf(`time=%q level=info msg="%s container %s: %s/%s" id=%s `+
				`name=/runtime.v1.RuntimeService/%sContainer`,
				at.Format("2006-01-02 15:04:05.000000000Z"), w.pick("Created", "Started", "Removed"), w.hex(64), pod,
				w.noun(),
				w.uid(), w.pick("Create", "Start", "Remove"))
		case n == 0:
			return head + klogHeader(w, at, 2291) + fmt.Sprintf(`"SyncLoop (PLEG): event for pod" pod=%q `+
				`event={"ID":%q,"Type":"ContainerStarted","Data":%q}`, pod, w.uid(), w.hex(64))
		case n == 1:
			return head + klogHeader(w, at, 2291) + fmt.Sprintf(`"MountVolume.SetUp succeeded for volume \"%s\" `+
				`(UniqueName: \"kubernetes.io/secret/%s\") " pod=%q`, w.noun(), w.uid(), pod)
		case n == 2:
			return head + klogHeader(w, at, 2291) +
				fmt.Sprintf(`"SyncLoop (probe)" probe="readiness" status="ready" pod=%q`, pod)
		}
		return head + klogHeader(w, at, 2291) + w.sentence()
	})
}
