package storageextension

import "google.golang.org/protobuf/encoding/protowire"

// An export queue keeps its read and write index under one key, with no checksum. If one of
// them is damaged, it sends empty requests without end and never gets to what is new.
const (
	queueKey                        = "qmv0"
	readIndexField, writeIndexField = 3, 4
	// maxMissing is as many absent items as a queue gets past in seconds.
	maxMissing = 1000
)

// queueLength is 0 for what is no queue's metadata, and very large if the read index is past the write index.
func queueLength(metadata []byte) uint64 {
	indexes := map[protowire.Number]uint64{}
	for len(metadata) > 0 {
		field, kind, length := protowire.ConsumeField(metadata)
		if length < 0 {
			return 0
		}
		if kind == protowire.Fixed64Type {
			indexes[field], _ = protowire.ConsumeFixed64(metadata[length-protowire.SizeFixed64():])
		}
		metadata = metadata[length:]
	}
	return indexes[writeIndexField] - indexes[readIndexField]
}
