package main

import (
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/testbed"
)

var (
	floodClients = flag.Int("flood-clients", 64, "how many clients TestAFloodOfLargeBodiesFitsIn512MB runs at once")
	floodRounds  = flag.Int("flood-rounds", 1, "how many bodies each sends")
	floodBody    = flag.Int("flood-body", -1, "the one of costlyBodies to send, in place of a mixture")
)

// costlyBodies take the most memory for their 2 MiB. The first three are valid, and so are stored.
func costlyBodies() []string {
	const room = evidence.MaxBytes - 200
	series := func(digit string, n int) string { return "[" + strings.Repeat(digit+",", n-1) + digit + "]" }
	var names strings.Builder
	for i := int64(0); names.Len() < room; i++ {
		fmt.Fprintf(&names, `"%s":"",`, strconv.FormatInt(i, 36))
	}
	// 8-bit mono at 192 kHz, whose data runs to the end.
	wav := "RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x00\xee\x02\x00\x00\xee\x02\x00\x01\x00\x08\x00data\x00\x00\x00\x00" + strings.Repeat("\x10\xf0", room*3/8)
	return []string{
		`{"heart_rate":{"t":` + series("0", room/4) + `,"bpm":` + series("9", room/4) + `}}`,
		`{"swipes":[{"t":` + series("0", room/6) + `,"x":` + series("1", room/6) + `,"y":` + series("1", room/6) + `}]}`,
		`{"heart_rate":{"t":[0],"bpm":[60]}` + strings.Repeat(" ", room) + `}`,
		`{"heart_rate":{"t":` + series("0", room/2) + `}}`,
		`{"capture":{"unavailable":{` + names.String() + `"":""}}}`,
		`{"breath":{"wav":"` + base64.StdEncoding.EncodeToString([]byte(wav)) + `"}}`,
		`{"heart_rate":{"t":` + strings.Repeat("[", room),
	}
}

func TestAFloodOfLargeBodiesFitsIn512MB(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector multiplies memory")
	}
	w, bodies := watch(t, nil), costlyBodies()
	if *floodBody >= 0 {
		bodies = bodies[*floodBody:][:1]
	}
	go func() { _, _ = io.Copy(io.Discard, w.stderr) }()
	var mu sync.Mutex
	var clients sync.WaitGroup
	statuses, flood := map[int]int{}, make(chan struct{})
	for i := range *floodClients {
		v := w.begin(i, "on_ready")
		path, token := "/v1/device/evidence", v.DeviceToken
		if i%2 == 0 {
			path, token = "/v1/verifications/"+v.ID+"/evidence", w.Key
		}
		clients.Go(func() {
			<-flood
			for round := range *floodRounds {
				status, _ := w.request(http.MethodPost, w.URL+path, token, bodies[(i+round)%len(bodies)])
				mu.Lock()
				statuses[status]++
				mu.Unlock()
			}
		})
	}
	close(flood)
	clients.Wait()

	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(testbed.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", w.Process.Pid))))
	megabytes := testbed.Must(strconv.Atoi(string(peak[1]))) * 1024 / 1e6
	t.Logf("peak resident memory %d MB; replies by status %v", megabytes, statuses)
	if megabytes >= 512 || statuses[0]+statuses[http.StatusInternalServerError] > 0 {
		t.Error("the flood took too much memory, or a request failed")
	}
	if status, text := w.request(http.MethodPost, w.URL+"/v1/device/evidence", w.begin(*floodClients, "on_ready").DeviceToken, costlyBodies()[0]); status != http.StatusNoContent {
		t.Errorf("afterwards: %d %s", status, text)
	}
}
