/* A pull request's conversation, as far as Gainsay reads and writes it. Every text in it is untrusted. */

export interface Comment {
  id: string;
  author: string;
  body: string;
  url: string;
  isBot: boolean;
  /** From this token, an installed app or someone who belongs to the repository. Only such a comment's marks count. */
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
