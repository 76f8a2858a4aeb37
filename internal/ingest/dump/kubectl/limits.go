package kubectl

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	quotaHeader = regex.New(`^Resource\s+Used\s+Hard$`)
	quotaLine   = regex.New(`^(\S+)\s+(\d\S*)\s+(\d\S*)$`)
	quotaCell   = regex.New(`([^\s,]+): (\d[^\s/]*)/(\d[^\s,]*)`)
	limitHeader = regex.New(`^Type\s+Resource\s+Min\s+Max\s`)
)

func quotaRow(obj tree, r row) {
	for _, m := range quotaCell.FindAllStringSubmatch(r["REQUEST"]+" "+r["LIMIT"], -1) {
		addQuota(obj, m[1], m[2], m[3])
	}
}

func readQuota(obj tree, entries []entry) {
	for _, e := range entries {
		if m := quotaLine.FindStringSubmatch(e.text); m != nil && e.key == "" {
			addQuota(obj, m[1], m[2], m[3])
		} else if e.key == "Scopes" {
			set(obj, "spec.scopes", anyList(words([]string{e.value})))
		}
	}
}

func addQuota(quota tree, resource, used, hard string) {
	put(quota, "spec.hard", resource, hard)
	put(quota, "status.hard", resource, hard)
	put(quota, "status.used", resource, used)
}

// limitColumns are the fields that follow a LimitRange's type and resource.
var limitColumns = []string{"min", "max", "defaultRequest", "default", "maxLimitRequestRatio"}

func readLimitRange(obj tree, entries []entry) {
	for _, e := range entries {
		cells := strings.Fields(e.text)
		if len(cells) != 2+len(limitColumns) {
			continue
		}
		if cells[0] != "Container" && cells[0] != "Pod" && cells[0] != "PersistentVolumeClaim" {
			continue
		}
		if last(obj, "spec.limits")["type"] != cells[0] {
			add(obj, "spec.limits", tree{"type": cells[0]})
		}
		for i, column := range limitColumns {
			if amount := cells[2+i]; amount != "-" {
				put(last(obj, "spec.limits"), column, cells[1], amount)
			}
		}
	}
}
