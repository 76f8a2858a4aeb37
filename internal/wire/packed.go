package wire

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const maxUnpacked = 256 << 20

// Pack returns a value as it is saved: JSON in gzip, whose checksum shows damage. The value must have a "version".
func Pack(value any) ([]byte, error) {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	err := errors.Join(json.NewEncoder(zipped).Encode(value), zipped.Close())
	return data.Bytes(), err
}

// Unpack is the inverse of Pack, for versions up to the newest. Its errors call the value by its name.
func Unpack(data []byte, name string, newest int, into any) error {
	var text []byte
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(unzipped, maxUnpacked))
	}
	var format struct{ Version int }
	if err == nil {
		err = json.Unmarshal(text, &format)
	}
	if format.Version > newest {
		return fmt.Errorf("the saved %s has format version %d, and this rootspan reads version %d", name,
			format.Version, newest)
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber() // as a float, a count would print as 1e+06
		err = decoder.Decode(into)
	}
	if err != nil {
		return fmt.Errorf("the saved %s is damaged: %w", name, err)
	}
	return nil
}
