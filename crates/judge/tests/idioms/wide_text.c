#include <locale.h>
#include <stdio.h>
#include <wchar.h>
int main(void) {
    setlocale(LC_ALL, "");
    wprintf(L"%ls %d\n", L"跳马", (int)wcslen(L"跳马"));
    return 0;
}
