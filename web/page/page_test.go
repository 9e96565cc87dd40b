package page_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/api"
	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/testbed"
)

func (s *site) get(v *testbed.Started, suffix string) testbed.Reply {
	s.T.Helper()
	return s.Request("", "GET", "/verify/"+v.DeviceToken+suffix, nil)
}

// post submits a form, and returns the page that it leads to.
func (s *site) post(v *testbed.Started, do, code string) testbed.Reply {
	s.T.Helper()
	form := url.Values{"do": {do}, "code": {code}}.Encode()
	return s.Request("", "POST", "/verify/"+v.DeviceToken, form, "Content-Type", "application/x-www-form-urlencoded")
}

func wantText(t *testing.T, r testbed.Reply, texts ...string) {
	t.Helper()
	shown, _, _ := strings.Cut(string(r.Body), "<template")
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			t.Errorf("no %q in:\n%s", text, shown)
		}
	}
}

func TestALinkPreviewChangesNothing(t *testing.T) {
	s := newSite(t)
	v := s.Start(JSON{"send": "on_ready"})
	before := string(v.Get().Body)
	s.get(v, "?do=send").Is(200)
	s.Request("", "HEAD", "/verify/"+v.DeviceToken, nil).Is(200)
	if after := string(v.Get().Body); after != before || len(v.Texts()) != 0 {
		t.Errorf("%s\nbecame\n%s", before, after)
	}
}

func TestThePageIsLockedDown(t *testing.T) {
	s := newSite(t)
	v := s.Start(nil)
	for _, suffix := range []string{"", "x", "/logo", "/qr", "/no/such"} {
		header := s.get(v, suffix).Header
		policy := header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
			header.Get("Cache-Control") != "no-store" || header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("%q: %v", suffix, header)
		}
	}
	if header := s.get(v, "").Header; strings.Contains(header.Get("Content-Security-Policy"), "unsafe") || !strings.Contains(header.Get("Permissions-Policy"), "gyroscope=(self)") {
		t.Error(header)
	}
	if policy := s.get(v, "/logo").Header.Get("Content-Security-Policy"); !strings.Contains(policy, "sandbox") {
		t.Errorf("a logo's script could run: %s", policy)
	}
}

func TestAFramedPageActsAsAPhone(t *testing.T) {
	s := newSite(t)
	request, reply := httptest.NewRequest(http.MethodGet, "/verify/"+s.Start(nil).DeviceToken, nil), httptest.NewRecorder()
	request.Header.Set("Sec-Fetch-Dest", "iframe")
	api.New(s.Service, api.Options{FramedPage: true}).ServeHTTP(reply, request)
	if !strings.Contains(reply.Header().Get("Content-Security-Policy"), "frame-ancestors 'self'") || strings.Contains(reply.Body.String(), "handoff") {
		t.Error(reply.Header(), reply.Body)
	}
}

func TestThePageNeverTellsTheOutcome(t *testing.T) {
	s := newSite(t)
	var pages []string
	for _, want := range []wire.Status{approved, stepUp} {
		v := s.Start(JSON{"return_url": "bankapp://done"})
		reply := s.post(v, "check", v.Code()).Is(200)
		v.Get().Verification(want)
		wantText(t, reply, `href="bankapp://done?verification_id=`+v.ID+`"`)
		pages = append(pages, strings.NewReplacer(v.DeviceToken, "", v.ID, "").Replace(reply.Header.Get("Refresh")+string(reply.Body)))
		s.Options.Config.Defaults.Policy.StepUpWithoutProfile = true
	}
	if pages[0] != pages[1] {
		t.Errorf("%s\ndiffers from\n%s", pages[0], pages[1])
	}
}

func TestAReturnURLThatIsNoLongerListedIsNotFollowed(t *testing.T) {
	s := newSite(t)
	v := s.Start(JSON{"return_url": "bankapp://done"})
	s.Options.Config.Defaults.ReturnURLs = nil
	if reply := s.post(v, "check", v.Code()); reply.Header.Get("Refresh") != "" || strings.Contains(string(reply.Body), "bankapp") {
		t.Error(reply.Header, string(reply.Body))
	}
}

func TestOthersTextStaysText(t *testing.T) {
	s := newSite(t)
	s.Options.Config.Defaults.Name = "A&B <i>{digits}"
	v := s.Start(JSON{"transaction": JSON{"amount": "5", "currency": "GBP", "payee": "<b>\u2069\u202eمتجر 7"}})
	reply := s.get(v, "?notice=<script>&via=<script>")
	wantText(t, reply, "<bdi>&lt;b&gt;متجر 7</bdi>", `<bdi data-slot="name">A&amp;B &lt;i&gt;{digits}</bdi>`)
	if body := string(reply.Body); strings.Contains(body, "<script>") || strings.Contains(body, v.Phone[3:]) {
		t.Error(body)
	}
}

func TestThePageSpeaksTheLanguageOfTheSMS(t *testing.T) {
	s := newSite(t)
	for locale, want := range map[string]string{
		"": "en", "sw": "en", "pt-BR": "pt", "ar-EG": "ar", "de": "de", "es": "es", "fr": "fr", "hi": "hi", "id": "id", "it": "it", "ja": "ja", "nl": "nl", "zh-CN": "zh",
	} {
		direction := map[bool]string{true: "rtl", false: "ltr"}[want == "ar"]
		wantText(t, s.get(s.Start(JSON{"locale": locale, "send": "on_ready"}), ""), `<html lang="`+want+`" dir="`+direction+`">`)
	}
	wantText(t, s.Request("", "GET", "/verify/nonsense", nil, "Accept-Language", "fr-CH, en;q=0.5").Is(404), `lang="fr"`)
}

func TestFormsExplainThemselves(t *testing.T) {
	s := newSite(t)
	v := s.Start(JSON{"send": "on_ready"})
	wantText(t, s.post(v, "check", "123456"), `data-stage="waiting"`)
	wantText(t, s.post(v, "send", ""), `data-stage="sent"`)
	wantText(t, s.post(v, "resend", ""), `data-notice="resend_in"`, `"time">0:30</bdi></p></div>`)
	wantText(t, s.post(v, "check", "123"), `data-notice="incomplete"`)
	wantText(t, s.post(v, "check", strings.Repeat("1", 10_000)), `data-notice="trouble"`)
	wantText(t, s.post(v, "check", wrongCode(v)), `data-notice="wrong"`, `"tries">4<`)
	wantText(t, s.post(v, "check", v.Code()[:3]+" "+v.Code()[3:]), `data-stage="finished"`)
	wantText(t, s.post(v, "resend", ""), `data-stage="finished"`)

	v = s.Start(nil)
	v.Post("cancel", nil).Is(200)
	wantText(t, s.get(v, ""), `data-stage="canceled"`)
	s.Wait(2 * time.Hour)
	wantText(t, s.get(v, "").Is(404), `data-stage="invalid"`)
}
