/* A pull request's conversation, as far as Gainsay reads and writes it. Every text in it is untrusted. */

export interface Comment {
  id: string;
  /** The id that the REST API knows it by. */
  restId: string;
  author: string;
  body: string;
  url: string;
  isBot: boolean;
  /** Written with the identity of our own token. */
  isOurs: boolean;
  /** Ours, or written by a workflow of this repository, as the Action's posts are. */
  isTrusted: boolean;
  /** A moderator has hidden it, or its author has not submitted it. */
  isHidden: boolean;
}

export interface Thread {
  id: string;
  path: string;
  /** Null once the thread is outdated, and for one on a removed line or a whole file. */
  line: number | null;
  isResolved: boolean;
  isOutdated: boolean;
  /** The diff that it was started on, which ends at its line. */
  hunk: string;
  /** What a reply has to name. */
  replyTo: string;
  comments: Comment[];
}

export interface Conversation {
  threads: Thread[];
  /** Oldest first, as `comments` are. */
  reviews: (Comment & { state: string })[];
  comments: Comment[];
}

/** One file of GitHub's diff. `path` is its name after the change. */
export interface Patch {
  path: string;
  text: string;
}

export interface LineComment {
  path: string;
  line: number;
  side: 'LEFT' | 'RIGHT';
  body: string;
}

export interface ReviewPost {
  body: string;
  comments: LineComment[];
}

/** GitHub takes 65,536 characters. */
export const MAX_BODY_LENGTH = 60_000;
