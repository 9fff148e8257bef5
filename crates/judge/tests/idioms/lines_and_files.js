const fs = require('fs'), os = require('os'), path = require('path');
const lines = [];
require('readline').createInterface({ input: process.stdin }).on('line', (line) => lines.push(line)).on('close', () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'idiom'));
    fs.writeFileSync(path.join(folder, 'a'), lines.join());
    console.log(fs.readFileSync(path.join(folder, 'a'), 'utf8'), 2n ** 70n);
    fs.rmSync(folder, { recursive: true });
    console.log('跳马 '.repeat(300000));
});
