package message

import locale "golang.org/x/text/language"

// wordings holds the built-in text, English first. The Latin-script ones keep to
// the GSM alphabet where the language allows, which more than doubles what fits
// in one SMS.
var wordings = []struct{ tag, oneMinute, minutes, login, payment, enrol, other string }{
	{"en", "1 minute", " minutes",
		"{code} is your code to log in to {name}. It expires in {life}. Never share it.",
		"{code} is your {name} code to pay {amount} to {payee}. It expires in {life}. Never share it.",
		"{code} is your code to set up this phone with {name}. It expires in {life}. Never share it.",
		"{code} is your {name} code. It expires in {life}. Never share it."},
	{"ar", "دقيقة", " د",
		"{code} رمز دخولك إلى {name}. صالح لمدة {life}. لا تشاركه.",
		"{code} رمز {name} لدفع {amount} إلى {payee}. صالح لمدة {life}. لا تشاركه.",
		"{code} رمز تسجيل هاتفك لدى {name}. صالح لمدة {life}. لا تشاركه.",
		"{code} رمزك من {name}. صالح لمدة {life}. لا تشاركه."},
	{"de", "1 Minute", " Minuten",
		"{code} ist Ihr Code für die Anmeldung bei {name}. Er gilt {life}. Geben Sie ihn nie weiter.",
		"{code} ist Ihr Code von {name}, um {amount} an {payee} zu zahlen. Er gilt {life}. Geben Sie ihn nie weiter.",
		"{code} ist Ihr Code, um dieses Telefon bei {name} einzurichten. Er gilt {life}. Geben Sie ihn nie weiter.",
		"{code} ist Ihr Code von {name}. Er gilt {life}. Geben Sie ihn nie weiter."},
	{"es", "1 minuto", " minutos",
		"{code} es tu clave para entrar en {name}. Caduca en {life}. No la compartas.",
		"{code} es tu clave de {name} para pagar {amount} a {payee}. Caduca en {life}. No la compartas.",
		"{code} es tu clave para registrar este teléfono en {name}. Caduca en {life}. No la compartas.",
		"{code} es tu clave de {name}. Caduca en {life}. No la compartas."},
	{"fr", "1 minute", " minutes",
		"{code} est votre code de connexion à {name}. Il expire dans {life}. Ne le partagez jamais.",
		"{code} est votre code {name} pour payer {amount} à {payee}. Il expire dans {life}. Ne le partagez jamais.",
		"{code} est votre code pour enregistrer ce téléphone auprès de {name}. Il expire dans {life}. Ne le partagez jamais.",
		"{code} est votre code {name}. Il expire dans {life}. Ne le partagez jamais."},
	{"hi", "1 मिनट", " मिनट",
		"{code} {name} लॉगिन कोड है। {life} मान्य। किसी को न बताएं।",
		"{code}: {payee} को {amount} भेजने का {name} कोड। {life} मान्य। किसी को न बताएं।",
		"{code} {name} फ़ोन सेटअप कोड है। {life} मान्य। किसी को न बताएं।",
		"{code} आपका {name} कोड है। {life} मान्य। किसी को न बताएं।"},
	{"id", "1 menit", " menit",
		"{code} adalah kode Anda untuk masuk ke {name}. Berlaku {life}. Jangan berikan kepada siapa pun.",
		"{code} adalah kode {name} untuk membayar {amount} kepada {payee}. Berlaku {life}. Jangan berikan kepada siapa pun.",
		"{code} adalah kode untuk mendaftarkan ponsel ini di {name}. Berlaku {life}. Jangan berikan kepada siapa pun.",
		"{code} adalah kode {name} Anda. Berlaku {life}. Jangan berikan kepada siapa pun."},
	{"it", "1 minuto", " minuti",
		"{code} è il tuo codice per accedere a {name}. Scade tra {life}. Non condividerlo mai.",
		"{code} è il tuo codice {name} per pagare {amount} a {payee}. Scade tra {life}. Non condividerlo mai.",
		"{code} è il tuo codice per registrare questo telefono con {name}. Scade tra {life}. Non condividerlo mai.",
		"{code} è il tuo codice {name}. Scade tra {life}. Non condividerlo mai."},
	{"ja", "1分", "分",
		"{code} は{name}のログイン用コードです。有効期限は{life}です。誰にも教えないでください。",
		"{code} は{payee}へ{amount}を支払う{name}のコードです。{life}有効。他言しないでください。",
		"{code} は{name}の端末登録用コードです。有効期限は{life}です。誰にも教えないでください。",
		"{code} は{name}の確認コードです。有効期限は{life}です。誰にも教えないでください。"},
	{"nl", "1 minuut", " minuten",
		"{code} is uw code om in te loggen bij {name}. Hij is {life} geldig. Deel hem nooit.",
		"{code} is uw code van {name} om {amount} te betalen aan {payee}. Hij is {life} geldig. Deel hem nooit.",
		"{code} is uw code om deze telefoon te registreren bij {name}. Hij is {life} geldig. Deel hem nooit.",
		"{code} is uw code van {name}. Hij is {life} geldig. Deel hem nooit."},
	{"pt", "1 minuto", " minutos",
		"{code} é a sua senha para entrar em {name}. Expira em {life}. Nunca a divulgue.",
		"{code} é a sua senha de {name} para pagar {amount} a {payee}. Expira em {life}. Nunca a divulgue.",
		"{code} é a sua senha para associar este telefone a {name}. Expira em {life}. Nunca a divulgue.",
		"{code} é a sua senha de {name}. Expira em {life}. Nunca a divulgue."},
	{"zh", "1分钟", "分钟",
		"{code} 是您登录{name}的验证码，{life}内有效，请勿告诉他人。",
		"{code} 是您通过{name}向{payee}支付{amount}的验证码，{life}内有效，请勿告诉他人。",
		"{code} 是您在{name}绑定本机的验证码，{life}内有效，请勿告诉他人。",
		"{code} 是您的{name}验证码，{life}内有效，请勿告诉他人。"},
}

func builtIn() []*language {
	languages := make([]*language, len(wordings))
	for i, w := range wordings {
		l := &language{tag: locale.MustParse(w.tag), oneMinute: w.oneMinute, minutes: w.minutes, templates: map[string]Template{}}
		for purpose, text := range map[string]string{Login: w.login, Payment: w.payment, Enrol: w.enrol, Other: w.other} {
			t, err := ParseTemplate(purpose, text)
			if err != nil {
				panic("built-in " + w.tag + " " + purpose + " template " + err.Error())
			}
			l.templates[purpose] = t
		}
		languages[i] = l
	}
	return languages
}
