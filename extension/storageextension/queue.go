package storageextension

import (
	"slices"
	"strconv"

	"go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"
)

// An export queue keeps each item under its number, and its indexes and sizes under queueKey, with no checksum.
// With a wrong index it sends empty requests without end, and with a wrong size it stays full for ever.
// A write that fails leaves them wrong too.
const queueKey = "qmv0"

// The fields under queueKey. The read index is left out, which makes it 0.
const (
	itemsSizeField  = 1
	bytesSizeField  = 2
	writeIndexField = 4
)

// mendQueue returns a function that numbers a queue's items anew from 0, and
// makes its metadata fit them. It leaves alone the entries of any other file.
func mendQueue(bucket *bbolt.Bucket) func(key, value []byte) ([]byte, []byte) {
	isQueue := bucket.Get([]byte(queueKey)) != nil
	var numbers []uint64
	var size uint64
	cursor := bucket.Cursor()
	for key, value := cursor.First(); isQueue && key != nil; key, value = cursor.Next() {
		if number, isItem := itemNumber(key); isItem {
			numbers, size = append(numbers, number), size+uint64(len(value))
		}
	}
	slices.Sort(numbers)
	return func(key, value []byte) ([]byte, []byte) {
		if string(key) == queueKey {
			// The sizes are the queue's own to count. It sets them right when it is next empty.
			return key, slices.Concat(
				fixedField(itemsSizeField, min(size, fixedValue(value, itemsSizeField))),
				fixedField(bytesSizeField, min(size, fixedValue(value, bytesSizeField))),
				fixedField(writeIndexField, uint64(len(numbers))))
		}
		if number, isItem := itemNumber(key); isItem && isQueue {
			place, _ := slices.BinarySearch(numbers, number)
			return []byte(strconv.Itoa(place)), value
		}
		return key, value
	}
}

func itemNumber(key []byte) (uint64, bool) {
	number, err := strconv.ParseUint(string(key), 10, 64)
	return number, err == nil
}

func fixedField(field protowire.Number, value uint64) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(nil, field, protowire.Fixed64Type), value)
}

// fixedValue is 0 for a field that is absent or cannot be read.
func fixedValue(message []byte, wanted protowire.Number) (value uint64) {
	for len(message) > 0 {
		field, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		}
		if field == wanted && kind == protowire.Fixed64Type {
			value, _ = protowire.ConsumeFixed64(message[length-protowire.SizeFixed64() : length])
		}
		message = message[length:]
	}
	return value
}
