const fs = require('fs');
for (const line of fs.readFileSync('/dev/stdin', 'utf8').trim().split('\n')) {
    fs.writeFileSync('/dev/stdout', line + '\n');
}
console.log(process.memoryUsage().rss > 0, process.cpuUsage().user >= 0, require.main === module);
