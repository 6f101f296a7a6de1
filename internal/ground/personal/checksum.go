package personal

// value reads a few digits as a number.
func value(digits []byte) (n int) {
	for _, d := range digits {
		n = n*10 + int(d-'0')
	}
	return n
}

// weighted sums the first digits, each times its weight.
func weighted(digits []byte, weights ...int) (sum int) {
	for i, weight := range weights {
		sum += weight * int(digits[i]-'0')
	}
	return sum
}

func luhn(digits []byte) bool {
	sum := 0
	for i, d := range digits {
		n := int(d - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

// verhoeff multiplies the digits, each permuted by its place, in the dihedral group of order 10.
func verhoeff(digits []byte) bool {
	const permutation = "1576283094"
	product := 0
	for place := range digits {
		d := int(digits[len(digits)-1-place] - '0')
		for range place % 8 {
			d = int(permutation[d] - '0')
		}
		turn := product + d
		if product >= 5 {
			turn = product - d + 10
		}
		product = turn%5 + (product/5^d/5)*5
	}
	return product == 0
}

// mod97 is the remainder of ISO 7064, in which A is 10 and Z is 35.
func mod97(parts ...[]byte) (remainder int) {
	for _, part := range parts {
		for _, c := range part {
			if isDigit(c) {
				remainder = (remainder*10 + int(c-'0')) % 97
			} else {
				remainder = (remainder*100 + int(c-'A') + 10) % 97
			}
		}
	}
	return remainder
}
