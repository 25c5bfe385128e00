/** For a pure function whose answers are never edited. They are kept for good, so its arguments must be few. */
export function memoized<Key, Answer extends object | string>(compute: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) answers.set(key, (answer = compute(key)));
    return answer;
  };
}
