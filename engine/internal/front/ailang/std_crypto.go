package ailang

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"math/big"
	"slices"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

var cryptoNatives = prims(evals{
	"sha256Bytes": func(args []value.Value) value.Value {
		sum := sha256.Sum256(rawBytes(args[0]))
		return value.String(hex.EncodeToString(sum[:]))
	},
	"hmacSha256": func(args []value.Value) value.Value {
		mac := hmac.New(sha256.New, []byte(core.Text.Decode(args[1])))
		mac.Write([]byte(core.Text.Decode(args[0])))
		return value.String(hex.EncodeToString(mac.Sum(nil)))
	},
	"rsaVerifyPKCS1v15": func(args []value.Value) value.Value {
		key, err := readPublicKey(args[2].Text())
		return resultOf(value.Bool(err == nil && key.signed(rawBytes(args[0]), rawBytes(args[1]))), err)
	},
}, nil)

// A publicKey is an RSA key. Packages rsa and x509 would add 400 kB of gzip to the browser's module.
type publicKey struct {
	Modulus  *big.Int
	Exponent int32
}

// readPublicKey reads a key in PEM, or a certificate that holds one.
func readPublicKey(text string) (key publicKey, err error) {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return key, errors.New("the key is not in PEM format")
	}
	// These are the first fields of RFC 5280's Certificate.
	var certificate struct {
		Body struct {
			Version                                     int `asn1:"optional,explicit,tag:0"`
			Serial, Signature, Issuer, Validity, Holder asn1.RawValue
			Info                                        struct {
				Algorithm asn1.RawValue
				Key       asn1.BitString
			}
		}
	}
	info := &certificate.Body.Info
	switch block.Type {
	case "CERTIFICATE":
		_, err = asn1.Unmarshal(block.Bytes, &certificate)
	case "RSA PUBLIC KEY":
		info.Key.Bytes = block.Bytes
	default:
		_, err = asn1.Unmarshal(block.Bytes, info)
	}
	if err == nil {
		_, err = asn1.Unmarshal(info.Key.Bytes, &key)
	}
	const fewestBits, mostBits = 512, 16384
	if err != nil || key.Exponent < 2 || key.Modulus.Sign() < 0 || key.Modulus.BitLen() < fewestBits || key.Modulus.BitLen() > mostBits {
		return key, errors.New("the PEM block holds no RSA public key")
	}
	return key, nil
}

// signed checks a signature of a message's SHA-256 digest, as in section 8.2.2 of RFC 8017.
func (key publicKey) signed(message, signature []byte) bool {
	const digestInfo = "\x00\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20"
	size, s := (key.Modulus.BitLen()+7)/8, new(big.Int).SetBytes(signature)
	if len(signature) != size || s.Cmp(key.Modulus) >= 0 {
		return false
	}
	sum := sha256.Sum256(message)
	padding := bytes.Repeat([]byte{0xFF}, size-2-len(digestInfo)-len(sum))
	want := slices.Concat([]byte{0, 1}, padding, []byte(digestInfo), sum[:])
	return bytes.Equal(s.Exp(s, big.NewInt(int64(key.Exponent)), key.Modulus).FillBytes(make([]byte, size)), want)
}
