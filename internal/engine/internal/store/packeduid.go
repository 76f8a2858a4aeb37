package store

import (
	"encoding/binary"

	"github.com/google/uuid"
)

// packedUID is a zero byte and the 16 bytes of a UUID. Any other UID is its length plus one, and then its text.
type packedUID string

const uuidMark, uuidBytes = 0, 16

func appendUID(into []byte, uid string) []byte {
	if id, err := uuid.Parse(uid); err == nil && id.String() == uid {
		return append(append(into, uuidMark), id[:]...)
	}
	return append(binary.AppendUvarint(into, uint64(len(uid))+1), uid...)
}

func cutUID(packed string) (uid packedUID, rest string) {
	end := 1 + uuidBytes
	if packed[0] != uuidMark {
		length, start := lengthIn(packed)
		end = start + length
	}
	return packedUID(packed[:end]), packed[end:]
}

func lengthIn(packed string) (length, start int) {
	number, start := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
	return int(number) - 1, start
}

func (p packedUID) String() string {
	if p[0] == uuidMark {
		return uuid.UUID([]byte(p[1:])).String()
	}
	_, start := lengthIn(string(p))
	return string(p[start:])
}
