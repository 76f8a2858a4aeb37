package redact

import "strings"

// urls screens a URL, or several of one scheme with commas between them.
func (r *Redactor) urls(p Place, text string) string {
	scheme, _, _ := strings.Cut(text, "://")
	list := strings.Split(text[len(scheme+"://"):], ","+scheme+"://")
	for i, rest := range list {
		list[i] = r.url(p, scheme+"://"+rest)
	}
	return strings.Join(list, ",")
}

// url keeps a URL's scheme and hosts, and what is harmless of the rest.
func (r *Redactor) url(p Place, url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	login := ""
	// A password may hold any character, so it reaches to the last @.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && !isPathWithAt(rest[:at], rest[at+1:]) {
		user, pass, hasPassword := strings.Cut(rest[:at], ":")
		// A token may stand as the user.
		isUserName := isWords(strings.Replace(user, "@", ".", 1)) || isExpansion(user)
		if !isUserName || !hasPassword && len(user) > len("root") {
			user = p.hide(user)
		}
		if login = user + "@"; hasPassword {
			if !isExpansion(pass) {
				pass = p.hide(pass)
			}
			login = user + ":" + pass + "@"
		}
		rest = rest[at+1:]
	}
	end := strings.IndexAny(rest+"/", "/?#;")
	for host := range strings.SplitSeq(rest[:end], ",") {
		if host != "" && !isIP(host) && !isHostAndPort(withoutExpansionSigns(host)) && !isMasked(host) {
			return scheme + "://" + login + Mark(rest)
		}
	}
	return scheme + "://" + login + rest[:end] + r.urlPath(p, rest[end:])
}

// withoutExpansionSigns leaves only the name of each $(NAME) and ${NAME}.
func withoutExpansionSigns(host string) string {
	return strings.NewReplacer("$(", "", "${", "", ")", "", "}", "").Replace(host)
}

// isPathWithAt recognises host/app@sha256:..., where what is before the @ is no login.
func isPathWithAt(before, after string) bool {
	host, _, hasPath := strings.Cut(before, "/")
	return hasPath && (!strings.Contains(host, ":") || isHostAndPort(host) && strings.HasPrefix(after, "sha256:"))
}

func (r *Redactor) urlPath(p Place, rest string) string {
	end := strings.IndexAny(rest+"?", "?#;")
	segments := strings.Split(rest[:end], "/")
	for i, segment := range segments {
		// A UUID or a hash in a path is often all that a webhook asks for.
		mayBeHash := len(segment) >= 32 && strings.ContainsAny(segment, digits)
		if segment != "" && !isExpansion(segment) && (!isWords(segment) || mayBeHash) {
			segments[i] = Mark(segment)
		}
	}
	path := strings.Join(segments, "/")
	if end+1 >= len(rest) {
		return path + rest[end:]
	}
	query := Root(min(p.purpose, Setting))
	return path + rest[end:end+1] + r.parts(query, rest[end+1:])
}
