package fakehub

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// reply is the answer to one Request. It holds every field that Pitwall may have asked for.
type reply struct {
	*Hub
	Request
	errors []object
}

func (h *Hub) answer(request Request) object {
	r := &reply{Hub: h, Request: request}
	data := object{"rateLimit": object{"cost": 1}, "viewer": object{"login": Viewer}}
	if strings.HasPrefix(r.Query, "query Branch") {
		data["base"] = r.repository("base", "owner", "name")
		data["head"] = r.repository("head", "headOwner", "headName")
		data["home"] = r.repository("home", "homeOwner", "homeName")
	} else if r.text("owner") != "" {
		data["repository"] = r.repository("repository", "owner", "name")
	}
	if r.errors != nil {
		return object{"data": data, "errors": r.errors}
	}
	return object{"data": data}
}

func (r *reply) text(variable string) string {
	text, _ := r.Variables[variable].(string)
	return text
}

func (r *reply) number(variable string) int {
	number, _ := r.Variables[variable].(float64)
	return int(number)
}

func (r *reply) missing(what string, path ...string) {
	r.errors = append(r.errors, object{"type": "NOT_FOUND", "path": path, "message": "Could not resolve to " + what + "."})
}

func (r *reply) repository(alias, owner, name string) object {
	wanted := r.text(owner) + "/" + r.text(name)
	at := slices.IndexFunc(r.repositories, func(repo *Repository) bool { return strings.EqualFold(repo.Name, wanted) })
	if at < 0 {
		r.missing("a Repository with the name '"+wanted+"'", alias)
		return nil
	}
	repo := r.repositories[at]
	branch := r.text("branch")
	out := object{"nameWithOwner": repo.Name, "defaultBranchRef": object{"name": "main"}, "object": r.commit(repo, r.text("commit"))}
	if repo.Parent != "" {
		out["parent"] = object{"nameWithOwner": repo.Parent}
	}
	var named, associated []object
	for _, home := range r.repositories {
		for _, p := range home.Pulls {
			if p.Branch == branch && home == repo {
				named = append(named, r.pull(home, p))
			}
			if p.Branch == branch && cmp.Or(p.From, home.Name) == repo.Name && p.State == "" {
				associated = append(associated, r.pull(home, p))
			}
			if p.Number == r.number("number") && home == repo {
				out["pullRequest"] = r.pull(home, p)
			}
		}
	}
	out["pullRequests"] = object{"nodes": named[:min(len(named), 30)]}
	if commit := repo.Branches[branch]; commit != "" {
		out["ref"] = object{"target": r.commit(repo, commit), "associatedPullRequests": object{"nodes": associated}}
	}
	if number := r.number("issue"); number != 0 && alias == "home" {
		if title, ok := repo.Issues[number]; ok {
			out["issueOrPullRequest"] = object{"__typename": "Issue", "number": number, "title": title, "url": r.link(repo, "issues", number)}
		} else {
			r.missing("an issue or pull request", alias, "issueOrPullRequest")
		}
	}
	return out
}

// link leads nowhere real: the names here may be someone's on GitHub.
func (r *reply) link(repo *Repository, kind string, number int) string {
	return fmt.Sprintf("https://github.example/%s/%s/%d", repo.Name, kind, number)
}

func (r *reply) pull(repo *Repository, p *Pull) object {
	owner, _, _ := strings.Cut(cmp.Or(p.From, repo.Name), "/")
	url := r.link(repo, "pull", p.Number)
	threads := make([]object, len(p.Threads))
	for i, t := range p.Threads {
		comments := make([]object, len(t.Comments))
		for at, c := range t.Comments {
			comments[at] = object{
				"author": object{"login": c.Author}, "viewerDidAuthor": c.Author == Viewer, "body": c.Text, "createdAt": c.At,
				"state": either(c.Unsent, "PENDING", "SUBMITTED"), "url": fmt.Sprintf("%s#discussion_r%d%02d", url, i+1, at),
			}
		}
		threads[i] = object{
			"id": fmt.Sprint("thread-", i), "path": t.Path, "isResolved": t.Resolved, "isOutdated": t.Outdated,
			"line": either(t.Outdated, nil, orNull(t.Line)), "originalLine": orNull(t.Line),
			"comments": object{"totalCount": len(comments), "nodes": comments[max(len(comments)-10, 0):]},
		}
	}
	return object{
		"number": p.Number, "title": p.Title, "url": url, "state": cmp.Or(p.State, "OPEN"), "isDraft": p.Draft,
		"reviewDecision": orNull(p.Review), "mergeStateStatus": cmp.Or(p.Merge, "UNKNOWN"),
		"mergeable":  either(p.Merge == "DIRTY", "CONFLICTING", "MERGEABLE"),
		"headRefOid": p.Commit, "headRepositoryOwner": either(p.ForkDeleted, nil, object{"login": owner}),
		"repository": object{"nameWithOwner": repo.Name},
		"commits":    object{"nodes": []object{{"commit": r.commit(repo, p.Commit)}}}, "reviewThreads": r.page(threads),
	}
}

func (r *reply) page(nodes []object) object {
	from, _ := strconv.Atoi(r.text("after")) // The first page has no cursor.
	from = min(from, len(nodes))
	to := min(from+100, len(nodes))
	return object{"nodes": nodes[from:to], "pageInfo": object{"hasNextPage": to < len(nodes), "endCursor": strconv.Itoa(to)}}
}

func either(first bool, a, b any) any {
	if first {
		return a
	}
	return b
}

func orNull[T int | string | time.Time](value T) any {
	var zero T
	return either(value == zero, nil, value)
}
