import { readFileSync } from 'node:fs';
const numbers = await Promise.resolve(readFileSync(0, 'utf8').split(/\s+/));
console.log(numbers.length);
