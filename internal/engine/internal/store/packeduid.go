package store

import (
	"encoding/binary"

	"github.com/google/uuid"
)

// A packed UID is a zero and the 16 bytes of a UUID, or else one more than its length and its text.
const uuidMark, uuidBytes = 0, 16

func appendUID(into []byte, uid string) []byte {
	if id, err := uuid.Parse(uid); err == nil && id.String() == uid {
		return append(append(into, uuidMark), id[:]...)
	}
	return append(binary.AppendUvarint(into, uint64(len(uid))+1), uid...)
}

func cutUID(packed string) (uid, rest string) {
	if packed[0] == uuidMark {
		return uuid.UUID([]byte(packed[1 : 1+uuidBytes])).String(), packed[1+uuidBytes:]
	}
	length, start := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
	end := start + int(length) - 1
	return packed[start:end], packed[end:]
}
