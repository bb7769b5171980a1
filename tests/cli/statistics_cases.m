% Statistics that must be here what they are in Octave. Each starts at a line with two % signs.

%% variance and deviation
A = [1 2 7; 4 -5 6; 8 8 0; 2.5 1 3]; z = A(:, 1) + 1i * A(:, 2);
a = var(A); b = var(A, 1); c = var(A, 0, 2); d = std(A); e = std(A, 1, 2); f = std(A, [], 1);
g = var(z); h = std(single(A)); k = var(5); m = var(A(1, :)); n = var(A(1, :), 0, 1);
p = std([1 Inf 2]); q = var([1 NaN; 2 3]); r = var(A > 2);

%% covariance and correlation
A = [1 2 7; 4 -5 6; 8 8 0; 2.5 1 3]; Z = A + 1i * A(end:-1:1, :);
a = cov(A); b = cov(A, 1); c = cov(A(:, 1)); d = cov(A(1, :)); e = cov(Z); f = cov(single(A));
g = corrcoef(A); h = corrcoef(A(:, 1), A(:, 2)); k = cov(3);

%% places of running extremes
A = [1 2 7; 4 2 6; 4 8 9; 2.5 1 3]; N = [NaN NaN 2 NaN 1 5];
[a, b] = cummax(A); [c, d] = cummin(A, 2); [e, f] = cummax(N); [g, h] = cummin(int32(A));
[k, m] = cummax(3); [p, q] = cummin(zeros(0, 3));

%% sorted rows
A = [2 1 7; 1 NaN 6; 2 1 0; 1 3 3; 2 0 7];
[a, b] = sortrows(A); [c, d] = sortrows(A, [-3 1]); e = sortrows(int32(A), 2);
f = sortrows(A(1, :)); g = sortrows(A(:, 1)); h = sortrows(A > 1);

%% dot and cross
A = [1 2 7; 4 -5 6; 8 8 0]; Z = A + 1i * A';
a = dot(A, A'); b = dot(A, A', 2); c = dot(A(1, :), A(:, 2)); d = dot(Z, A); e = dot(Z(:), Z(:));
f = cross([1 2 3], [4 5 7]); g = cross(A, A'); h = cross(A, A', 2); k = cross([1; 0; 0], [0; 1; 0]);

%% norms
A = [1 2 7; 4 -5 6; 8 8 0; 0 0 0]; v = [3 -4 12 0.5];
a = norm(A, 1); b = norm(A, Inf); c = norm(v, 1); d = norm(v, Inf); e = norm(v, -Inf);
f = norm(v, 3); g = norm(v', 0.5); h = norm(v * 1e200, 3); k = norm([0 0], 3); m = norm(v * 1i, 1);
n = norm([1 NaN], Inf); p = norm([1 Inf], 3); q = norm([], 1); r = norm(A, 'inf');
t = vecnorm(A); u = vecnorm(A, 1, 2); w = vecnorm(A, Inf); x = vecnorm(A, 3, 2); y = vecnorm(v);

%% running totals
A = [1 2 7; 4 -5 6; 8 8 0; 2.5 1 3]; Z = A + 1i * A(end:-1:1, :); N = [NaN 2 NaN 1 5];
a = cumsum(A); b = cumsum(A, 2); c = cumsum(Z); d = cumsum(Z, 2); e = cumsum(A > 2); f = cumsum(N);
g = cumprod(A); h = cumprod(Z, 2); k = cumprod(0:300); m = cumsum([]); n = cumsum(zeros(0, 3));
p = cummax(A); q = cummin(A, 2); r = cummax(N); s = cummin(N); t = cumsum([1 Inf 2 -Inf 3]);
u = cumsum(single(A)); v = cumsum(7); w = cumsum(1:4, 1); x = cumsum(A, 3); y = cumprod([2 Inf 0]);

%% differences and integrals
A = [1 2 7; 4 -5 6; 8 8 0; 2.5 1 3]; t = [0 1 3 7];
a = diff(A); b = diff(A, 2); c = diff(A, 1, 2); d = diff(t); e = diff(5);
g = diff(A > 2); h = diff(int32([5 1 9])); k = diff(t, 3); m = diff(A * 1i, [], 2);
n = trapz(A); p = trapz(t, A); q = trapz(t, t .^ 2); r = trapz(0.5, A, 2); s = trapz(A, A);
u = cumtrapz(A); v = cumtrapz(t, A); w = cumtrapz(t, t); x = cumtrapz(2, A, 2);

%% sorting is stable, with NaN as the largest
A = [3 NaN 1; 1 2 1; 3 -Inf 1; NaN 2 0];
a = sort(A); [b, c] = sort(A); [d, e] = sort(A, 2); [f, g] = sort(A, 'descend');
[h, k] = sort(A, 2, 'descend'); [~, m] = sort([0 -0 0 -0]); n = 1 ./ sort([1 -0]);
[p, q] = sort(int32([5 -7 5 0]), 'descend'); [r, s] = sort([true false true]); t = sort([]);
[u, v] = sort([3i 1 -3 3 1i]); [w, x] = sort([1i 2; -1 2i; 1 0], 'descend'); [y, z] = sort(4);

%% median and mode
A = [3 NaN 1; 1 2 1; 3 -Inf 1; 7 2 0];
a = median(A); b = median(A, 2); c = median([5 3 1]); d = median(single([1 2])); e = median(4);
g = median([1i 3 -2]); h = median([1 Inf]);
[k, m] = mode(A); [n, p] = mode(A, 2); q = mode([2 1 2 1]); r = mode(int32([4 4 9]));

%% extremes and where they are
A = [3 NaN 1; 1 NaN 1; 3 NaN 4; NaN NaN 4];
[a, b] = max(A); [c, d] = min(A); [e, f] = max(A, [], 2); [g, h] = max(A(:)); [k, m] = min(A(:));
[n, p] = max([NaN -Inf]); [q, r] = min(int32([4 -2 -2])); [s, t] = max([1 3i -3 2]);
[u, v] = max([false true true]); [w, x] = max([]); [y, z] = min(7); [~, zero] = max([-0 0]);

%% distinct values
[a, b, c] = unique([3 1 3 2 1 9], 'sorted'); d = unique([2 2; 1 NaN; NaN 1]); e = unique(5);
b = b(:); c = c(:); f = unique([3 1 3 2 1], 'stable');

%% totals by subscripts
k = [1; 3; 1; 4; 3]; v = [10 20 30 40 5];
a = accumarray(k, v); b = accumarray(k, 1); c = accumarray(k, v, [6 1]); d = accumarray(k, v * 1i);
e = accumarray(k, v, [], @max); f = accumarray([1; 2; 1; 2; 2], v, [], @min);
g = accumarray(k, v, [], @mean);
h = accumarray(k, v, [5 1], @sum, -1); m = accumarray([k, [1; 2; 1; 3; 1]], v);
n = accumarray([k k], v, [4 5]); p = accumarray(k, v, [], @(x) sum(x .^ 2));
q = accumarray(k, v, [], @numel); r = accumarray(k, v, [1 4]); s = accumarray(k, v, [], @prod);
t = accumarray(int32(k), 2.5); u = accumarray(k, v > 15); w = accumarray(2, 7);

%% error: a subscript of 0
a = accumarray([0; 1], 1);

%% error: too few values
a = accumarray([1; 2; 3], [1 2]);

%% error: an index of two matrices
[a, b] = max([1 2], [2 1]);

%% error: an unknown direction
a = sort([1 2], 'down');

%% error: dot of two sizes
a = dot([1 2], [1 2 3]);
