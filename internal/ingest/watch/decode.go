package watch

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/json"
)

// eventFunc takes one event of a watch. The object is a *project.EncodedPod, a
// *corev1.Event or an *unstructured.Unstructured, and must not be kept. An error ends the watch.
type eventFunc func(apiwatch.EventType, metav1.Object) error

// sniff tells protobuf from JSON by the first byte, since a proxy may answer
// in JSON whatever was asked for.
func sniff(body io.Reader, k kind) (*bufio.Reader, *protobufKind, error) {
	reader := bufio.NewReaderSize(body, bufferFor(k))
	first, err := reader.Peek(1)
	if err != nil || first[0] == '{' {
		return reader, nil, err
	}
	return reader, protobufKinds[k.fullName()], nil
}

// bufferFor saves system calls for the busy kinds, and memory for the hundreds of quiet ones.
func bufferFor(k kind) int {
	if protobufKinds[k.fullName()] != nil {
		return 128 << 10
	}
	return 4 << 10
}

func decodeList(body io.Reader, k kind, each func(metav1.Object)) (metav1.ListMeta, error) {
	reader, typed, err := sniff(body, k)
	switch {
	case err != nil:
		return metav1.ListMeta{}, err
	case typed != nil:
		return typed.decodeList(reader, each)
	}
	return decodeJSONList(reader, k, each)
}

// decodeWatch returns nil when the server ends the stream in good order.
func decodeWatch(body io.Reader, k kind, each eventFunc) error {
	reader, typed, err := sniff(body, k)
	switch {
	case err != nil:
	case typed != nil:
		err = typed.decodeWatch(reader, each)
	default:
		err = decodeJSONWatch(reader, each)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// decodeJSONList holds one item at a time: a page of CRDs or ConfigMaps can be
// hundreds of megabytes.
func decodeJSONList(body io.Reader, k kind, each func(metav1.Object)) (metav1.ListMeta, error) {
	var meta metav1.ListMeta
	decoder := json.NewDecoderCaseSensitivePreserveInts(body)
	if _, err := decoder.Token(); err != nil {
		return meta, fmt.Errorf("the answer is no list: %w", err)
	}
	for decoder.More() {
		key, err := decoder.Token()
		switch {
		case err != nil:
		case key == "metadata":
			err = decoder.Decode(&meta)
		case key == "items":
			err = decodeJSONItems(decoder, k, each)
		default:
			err = decoder.Decode(new(any))
		}
		if err != nil {
			return meta, err
		}
	}
	// Without the closing brace, an answer that was cut short would pass for whole.
	_, err := decoder.Token()
	return meta, err
}

func decodeJSONItems(decoder json.Decoder, k kind, each func(metav1.Object)) error {
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return err
	}
	apiVersion := k.GroupVersion().String()
	for decoder.More() {
		item := map[string]any{}
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		if item != nil {
			// The items of a built-in kind's list do not say what they are.
			item["apiVersion"], item["kind"] = apiVersion, k.name
			each(&unstructured.Unstructured{Object: item})
		}
	}
	_, err := decoder.Token()
	return err
}

func decodeJSONWatch(body io.Reader, each eventFunc) error {
	decoder := json.NewDecoderCaseSensitivePreserveInts(body)
	for {
		var event struct {
			Type   apiwatch.EventType `json:"type"`
			Object map[string]any     `json:"object"`
		}
		if err := decoder.Decode(&event); err != nil {
			return err
		}
		object := &unstructured.Unstructured{Object: event.Object}
		if event.Type == apiwatch.Error {
			return apierrors.FromObject(object)
		}
		if err := each(event.Type, object); err != nil {
			return err
		}
	}
}
