package store

import (
	"reflect"
	"strings"
	"testing"
)

func FuzzParseAuditHead(f *testing.F) {
	f.Add("0:")
	f.Add("12:" + strings.Repeat("aB", 32))
	f.Add("-1:00")
	f.Fuzz(func(t *testing.T, text string) {
		head, err := ParseAuditHead(text)
		if err != nil {
			return
		}
		if again, err := ParseAuditHead(head.String()); err != nil || head.Seq < 0 || !reflect.DeepEqual(head, again) {
			t.Errorf("%v became %v, %v", head, again, err)
		}
	})
}
