package capture

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func ids(ctx context.Context, file string) (got []string, err error) {
	err = Read(ctx, strings.NewReader(file), func(c *Capture) (string, error) { return c.ID, nil },
		func(id string) error { got = append(got, id); return nil })
	return got, err
}

func zipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return file.String()
}

// clean returns a file that is several batches long, and its ids.
func clean() (file string, want []string) {
	var text strings.Builder
	for i := range 3*batchLines + 1 {
		want = append(want, fmt.Sprint(i))
		fmt.Fprintf(&text, `{"id":"%d","evidence":{}}`+"\n", i)
	}
	return text.String(), want
}

func TestUntidyFilesReadLikeCleanOnes(t *testing.T) {
	file, want := clean()
	untidy := "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n \r\n")
	for i, variant := range []string{file, strings.TrimSpace(file), untidy, zipped(untidy)} {
		if got, err := ids(t.Context(), variant); err != nil || !slices.Equal(got, want) {
			t.Errorf("variant %d gives %d captures and %v", i, len(got), err)
		}
	}
}

func TestABadLineIsNumbered(t *testing.T) {
	const good = `{"evidence":{}}` + "\n\n"
	for bad, cause := range map[string]string{
		`{"evidence":{}`:                               "JSON",
		`{"evidence":{},"subjcet":"a"}`:                "subjcet",
		`{"id":"a"}`:                                   "no evidence",
		`{"evidence":{},"time":"yesterday"}`:           "time",
		`{"evidence":{"location":{"lat":91,"lon":0}}}`: "lat",
		strings.Repeat("x", maxLineBytes):              "longer than",
	} {
		_, err := ids(t.Context(), good+bad+"\n"+good+"also bad")
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.50s gives %v, want line 3 and %q", bad, err, cause)
		}
	}
}

func TestATruncatedArchiveIsRefused(t *testing.T) {
	file, _ := clean()
	archive := zipped(file)
	for _, length := range []int{5, len(archive) / 2, len(archive) - 1} {
		if _, err := ids(t.Context(), archive[:length]); err == nil || !strings.Contains(err.Error(), "cannot be read") {
			t.Errorf("%d of %d bytes give %v", length, len(archive), err)
		}
	}
}

func TestAGzipBombIsRefusedBeforeMuchIsUnpacked(t *testing.T) {
	// Gzip members may follow one another, so each file unpacks to 700 MiB.
	for text, cause := range map[string]string{strings.Repeat("x", 7<<20): "longer than 8 MiB", strings.Repeat("[", 7<<20) + "\n": "must be an object"} {
		file := strings.NewReader(strings.Repeat(zipped(text), 100))
		err := Read(t.Context(), file, func(*Capture) (int, error) { return 0, nil }, func(int) error { return nil })
		if err == nil || !strings.Contains(err.Error(), cause) || int64(file.Len()) < file.Size()*95/100 {
			t.Errorf("%v, with %d of %d bytes unread", err, file.Len(), file.Size())
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	file, _ := clean()
	if got, err := ids(ctx, file); !errors.Is(err, context.Canceled) || len(got) > batchLines {
		t.Errorf("read %d captures, with %v", len(got), err)
	}
}

func FuzzRead(f *testing.F) {
	const one = `{"id":"a","time":"2027-01-01T00:00:00Z","evidence":{"wifi":[{"bssid":"02:00:00:00:00:01"}]}}`
	f.Add(one)
	f.Add(zipped(one))
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := ids(t.Context(), file); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line number in %v", err)
		}
	})
}
