package dump

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/rootspan/rootspan/internal/ingest/dump/inorder"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// packer compresses what must wait for the end of the input. Events and logs
// repeat themselves, so this holds a large dump in memory and off the disk.
type packer struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
	// spooled counts the bytes that spools hold.
	spooled int
	jobs    inorder.Queue
	failure error
}

func newPacker() (*packer, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20))
	if err != nil {
		return nil, fmt.Errorf("start the compressor: %w", err)
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, fmt.Errorf("start the decompressor: %w", err)
	}
	return &packer{encoder: encoder, decoder: decoder}, nil
}

func (p *packer) close() {
	p.jobs.Wait()
	p.decoder.Close()
}

func (p *packer) pack(data []byte) string { return string(p.encoder.EncodeAll(data, nil)) }

func (p *packer) unpack(packed string) ([]byte, error) {
	data, err := p.decoder.DecodeAll([]byte(packed), nil)
	if err != nil {
		return nil, fmt.Errorf("unpack what was read: %w", err)
	}
	return data, nil
}

// block is the packed form of observations. Most of a pod is the same as in the
// pod before it, which is its sibling as a rule, and is then left out.
type block struct {
	Observations []observation.Observation
	// Repeats says, for each pod, what was left out.
	Repeats []repeat
}

type repeat byte

const (
	sameSpec repeat = 1 << iota
	sameLabels
	sameAnnotations
	sameOwners
)

func isPod(o observation.Observation) bool { return o.State != nil && o.State.Pod != nil }

func repeatsOf(before, pod *observation.Object) (same repeat) {
	for i, equal := range [...]bool{
		pod.Pod.Spec == before.Pod.Spec, pod.Labels == before.Labels,
		pod.Annotations == before.Annotations, slices.Equal(pod.Owners, before.Owners),
	} {
		if equal {
			same |= 1 << i
		}
	}
	return same
}

// copy sets the parts that it names.
func (r repeat) copy(to, from *observation.Object) {
	if r&sameSpec != 0 {
		to.Pod.Spec = from.Pod.Spec
	}
	if r&sameLabels != 0 {
		to.Labels = from.Labels
	}
	if r&sameAnnotations != 0 {
		to.Annotations = from.Annotations
	}
	if r&sameOwners != 0 {
		to.Owners = from.Owners
	}
}

var noPod = &observation.Object{Pod: &observation.Pod{}}

// packBlock changes the items of the list, but not the values that they point to.
func (p *packer) packBlock(all []observation.Observation) (string, error) {
	b, before := block{Observations: all}, noPod
	for i, o := range all {
		if isPod(o) {
			same, rest := repeatsOf(before, o.State), *o.State
			rest.Pod = new(*rest.Pod)
			same.copy(&rest, noPod)
			b.Repeats, all[i].State, before = append(b.Repeats, same), &rest, o.State
		}
	}
	data, err := json.Marshal(b)
	if err != nil {
		return "", fmt.Errorf("pack what was read: %w", err)
	}
	return p.pack(data), nil
}

func (p *packer) unpackBlock(packed string) ([]observation.Observation, error) {
	data, err := p.unpack(packed)
	if err != nil {
		return nil, err
	}
	var b block
	if err := json.Unmarshal(data, &b); err != nil {
		return nil, fmt.Errorf("unpack what was read: %w", err)
	}
	before := noPod
	for _, o := range b.Observations {
		if isPod(o) {
			b.Repeats[0].copy(o.State, before)
			b.Repeats, before = b.Repeats[1:], o.State
		}
	}
	return b.Observations, nil
}
