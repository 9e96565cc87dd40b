package reference

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/tacit/tacit"
)

func get(t *testing.T, spec []byte) (string, http.Header) {
	t.Helper()
	reply := httptest.NewRecorder()
	Handler(spec, []Problem{{"wrong-code", "The code is wrong", 422}})(reply, httptest.NewRequest(http.MethodGet, "/docs", nil))
	if reply.Code != http.StatusOK {
		t.Fatal(reply.Body)
	}
	return reply.Body.String(), reply.Header()
}

func all(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestEveryOperationIsThereAndEveryLinkLands(t *testing.T) {
	body, _ := get(t, tacit.OpenAPI)
	anchors := map[string]int{}
	for _, id := range all(` id="([^"]+)"`, body) {
		anchors[id]++
	}
	for _, id := range append(all(`href="#([^"]+)"`, body), "wrong-code") {
		if anchors[id] != 1 {
			t.Errorf("#%s has %d targets", id, anchors[id])
		}
	}
	for _, id := range all(`operationId: (\w+)`, string(tacit.OpenAPI)) {
		if anchors["op-"+id] != 1 {
			t.Errorf("%s is missing", id)
		}
	}
}

func TestThePolicyAllowsThePagesStyleAlone(t *testing.T) {
	body, header := get(t, tacit.OpenAPI)
	digest := sha256.Sum256([]byte(all(`(?s)<style>(.*)</style>`, body)[0]))
	want := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "';"
	if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, want) {
		t.Error(policy)
	}
	if outside := all(`(<script|src=|url\(|@import)`, body); outside != nil {
		t.Error(outside)
	}
}

func TestAFormWithBasicAuthAndASchemaThatHoldsItself(t *testing.T) {
	body, _ := get(t, []byte(`
paths:
  /v2/{ServiceSid}:
    post:
      description: "**Bold** <script>x</script>"
      security: [twilioKey: []]
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Form"}}}}
components:
  securitySchemes: {twilioKey: {type: http, scheme: basic}}
  schemas:
    Form:
      required: [To]
      properties: {To: {type: string, maxLength: 9, example: "o'clock"}, Next: {$ref: "#/components/schemas/Form"}}`))
	for _, want := range []string{
		`curl -X POST "$TACIT_URL/v2/$SERVICE_SID"`, `-u "$USERNAME:$TWILIO_KEY"`, `--data-urlencode 'To=o'\''clock'`,
		"<strong>Bold</strong>", "length ≤ 9", "Fields of Next",
	} {
		if !strings.Contains(html.UnescapeString(body), want) {
			t.Errorf("%s is missing", want)
		}
	}
	if strings.Contains(body, "<script") {
		t.Error("a description became markup")
	}
}
