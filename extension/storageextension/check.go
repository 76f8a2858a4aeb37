package storageextension

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
	"go.uber.org/zap"
)

const (
	damagedSuffix = ".damaged"
	// A copy that is left over shows that the process died over the file. After two deaths the file is to blame.
	copySuffix  = ".copy"
	deathSuffix = ".died"

	// bucketName is the one bucket that file_storage uses.
	bucketName     = "default"
	copyBatchBytes = 4 << 20
)

var (
	storageFile = regexp.MustCompile(`^(receiver|processor|exporter|extension|connector)_\w+_`)
	setAside    = regexp.MustCompile(`\.(damaged|copy|died|backup)$`)
	errDamaged  = errors.New("it is damaged")
)

// checkFiles replaces each storage file with a fresh copy, or sets it aside. Opening a damaged
// file for writing would crash the process from a goroutine of bbolt's, where nothing can recover.
func checkFiles(directory string, lockTimeout time.Duration, logger *zap.Logger) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		logger.Warn("Cannot check the storage files", zap.Error(err))
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !storageFile.MatchString(entry.Name()) || setAside.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(directory, entry.Name())
		switch err := renew(path, lockTimeout); {
		case errors.Is(err, errDamaged):
			logger.Warn("Setting a damaged storage file aside, and starting without what it held",
				zap.String("kept_as", path+damagedSuffix),
				zap.Error(errors.Join(err, os.Rename(path, path+damagedSuffix))))
		case err != nil:
			logger.Warn("Cannot copy a storage file, so using it as it is", zap.String("file", path), zap.Error(err))
		}
	}
}

func renew(path string, lockTimeout time.Duration) (err error) {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return err
	}
	defer os.Remove(path + deathSuffix)
	defer os.Remove(path + copySuffix)
	if exists(path + copySuffix) {
		if exists(path + deathSuffix) {
			return fmt.Errorf("%w: the collector has died twice while reading it", errDamaged)
		}
		if err := os.Rename(path+copySuffix, path+deathSuffix); err != nil {
			return err
		}
	}

	// bbolt maps the file into memory and trusts it, so damage shows as a panic or a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	old, err := bbolt.Open(path, 0o600, &bbolt.Options{ReadOnly: true, Timeout: lockTimeout})
	if errors.Is(err, bolterrors.ErrTimeout) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	defer old.Close()
	fresh, noRoom := bbolt.Open(path+copySuffix, 0o600, &bbolt.Options{NoSync: true, NoFreelistSync: true})
	if noRoom == nil {
		defer fresh.Close()
	}
	if err := old.View(func(tx *bbolt.Tx) error { return readAll(tx, info.Size()) }); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if noRoom != nil {
		return noRoom
	}
	if err := old.View(func(tx *bbolt.Tx) error { return copyAll(fresh, tx.Bucket([]byte(bucketName))) }); err != nil {
		return err
	}
	if err := fresh.Sync(); err != nil {
		return err
	}
	return os.Rename(path+copySuffix, path)
}

// readAll reads every key and value, and checks what bbolt takes for granted.
func readAll(tx *bbolt.Tx, size int64) error {
	if tx.Size() > size {
		return fmt.Errorf("it is cut short, at %d of %d bytes", size, tx.Size())
	}
	return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
		if bucket == nil || string(name) != bucketName {
			return errors.New("its bucket is not there")
		}
		var previous []byte
		return bucket.ForEach(func(key, value []byte) error {
			if size -= int64(len(key) + len(value)); size < 0 {
				return errors.New("its values are larger than the file")
			}
			if value == nil || len(key) > bbolt.MaxKeySize || bytes.Compare(previous, key) >= 0 {
				return errors.New("its keys are out of order")
			}
			previous = key
			crc32.ChecksumIEEE(value) // Only reading it shows whether it lies in the file.
			return nil
		})
	})
}

// copyAll writes in batches, so that a large queue is never in memory whole. The bucket is nil in a file that was
// never written to.
func copyAll(to *bbolt.DB, from *bbolt.Bucket) error {
	if from == nil {
		return nil
	}
	mend, cursor := mendQueue(from), from.Cursor()
	for key, value := cursor.First(); key != nil; {
		err := to.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists([]byte(bucketName))
			for size := 0; err == nil && key != nil && size < copyBatchBytes; key, value = cursor.Next() {
				size += len(value)
				err = bucket.Put(mend(key, value))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
