package classifier_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func TestItShowsTheWordsThatDecided(t *testing.T) {
	answer := classifier.Read("java.lang.IllegalStateException: the index of shelf 4 is truncated, and its checksum is wrong")
	assert.Equal(t, diagnosis.CorruptData, answer.Cause)
	assert.True(t, answer.Sure)
	assert.Subset(t, answer.Words, []string{"truncated", "checksum"})
}

func TestItAbstains(t *testing.T) {
	for _, message := range []string{"", "exit status 1", "Application run failed", "配置中心不可用", "zzz qqq", strings.Repeat("x", 1<<20)} {
		assert.Zero(t, classifier.Read(message), "%.40s", message)
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		classifier.Read(`Caused by: org.example.shop.StoreException: cannot open "/data/orders/index": the header is of version 3, and this release reads 4`)
	}
}
