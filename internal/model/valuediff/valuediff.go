// Package valuediff says how two values differ where they are nearly the same.
// What it says gives away nothing of the values, so it also serves for hidden ones.
package valuediff

import (
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// LetterCase is the difference between values that are equal but for capitals.
const LetterCase = "only the letter case"

var squeeze = strings.NewReplacer(" ", "", `\n`, "", `\r`, "", `\t`, "")

// Between compares two unequal values in JSON. It is empty where they differ in substance.
func Between(a, b string) string {
	x, y := strings.Trim(a, `"`), strings.Trim(b, `"`)
	switch {
	case a == "" || b == "" || a == b:
		return ""
	case x == y:
		return "only a number against a string"
	case strings.TrimSuffix(x, "/") == strings.TrimSuffix(y, "/"):
		return "only a trailing slash"
	case strings.TrimSuffix(x, ".") == strings.TrimSuffix(y, "."):
		return "only a trailing dot"
	case strings.EqualFold(x, y):
		return LetterCase
	case squeeze.Replace(x) == squeeze.Replace(y):
		return "only white space"
	case sameDocument(a, b):
		return "only the layout of one JSON document"
	}
	return ""
}

func sameDocument(a, b string) bool {
	x, y := gjson.Parse(a).Str, gjson.Parse(b).Str
	return strings.HasPrefix(x, "{") && gjson.Valid(x) && gjson.Valid(y) &&
		reflect.DeepEqual(gjson.Parse(x).Value(), gjson.Parse(y).Value())
}
