// holds
%:include <stdio.h>
int main(void) <%
  int row<:2:> = <%4, 5%>, sum = 0;
  for (int at = 0; at < 2; at++) <% sum +\
= row<:at:>; %>
  printf("%d\n", sum);
%>
