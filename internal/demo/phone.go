package demo

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"time"

	qr "github.com/piglig/go-qr"
)

// listenForPhones listens with TLS, which a browser wants before it gives out motion.
// With no address, it takes a free port on this machine's address in the local network.
func listenForPhones(address string) (net.Listener, error) {
	if address == "" {
		own, err := net.InterfaceAddrs()
		if err != nil {
			return nil, err
		}
		if address = localAddress(own); address == "" {
			return nil, errors.New("this machine is on no local network; give --phone-listen an address that the phone can reach")
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	certificate, err := selfSigned(listener.Addr().(*net.TCPAddr).IP)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), nil
}

// localAddress prefers the range that home routers use to those that containers and VPNs do.
func localAddress(own []net.Addr) (address string) {
	for _, a := range own {
		network, ok := a.(*net.IPNet)
		if !ok || network.IP.To4() == nil || !network.IP.IsPrivate() {
			continue
		}
		if address == "" || network.IP.To4()[0] == 192 {
			address = net.JoinHostPort(network.IP.String(), "0")
		}
	}
	return address
}

func selfSigned(ip net.IP) (tls.Certificate, error) {
	if ip.IsUnspecified() {
		return tls.Certificate{}, errors.New("--phone-listen needs the one address that the phone will use, such as 192.168.1.20:8443")
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Tacit demo"}, IPAddresses: []net.IP{ip},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(7 * 24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

// printQR draws two rows of modules to a line, black on white whatever the terminal's own colours.
func (d *demo) printQR(address string) {
	code, err := qr.EncodeText(address, qr.Low)
	if err != nil {
		return // the address is printed too
	}
	const quiet = 4
	blocks := map[[2]bool]string{{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█"}
	for y := -quiet; y < code.Size()+quiet; y += 2 {
		d.printf("  \x1b[30;107m")
		for x := -quiet; x < code.Size()+quiet; x++ {
			d.printf("%s", blocks[[2]bool{code.Module(x, y), code.Module(x, y+1)}])
		}
		d.printf("\x1b[0m\n")
	}
}
