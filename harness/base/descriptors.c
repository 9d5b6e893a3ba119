#include "base/descriptors.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    pid_t sender;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(GF_MOST_DESCRIPTORS * sizeof(int))];
    struct msghdr message;
} Parcel;

static void init_parcel(Parcel *parcel, int count) {
    *parcel = (Parcel){.sender = getpid(),
                       .data = {&parcel->sender, sizeof parcel->sender},
                       .message = {.msg_iov = &parcel->data,
                                   .msg_iovlen = 1,
                                   .msg_control = parcel->control,
                                   .msg_controllen = CMSG_LEN((size_t)count * sizeof(int))}};
}

bool gf_send_descriptors(int socket, const int *files, int count) {
    Parcel parcel;
    init_parcel(&parcel, count);
    struct cmsghdr *header = CMSG_FIRSTHDR(&parcel.message);
    header->cmsg_len = parcel.message.msg_controllen;
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), files, (size_t)count * sizeof *files);
    return TEMP_FAILURE_RETRY(sendmsg(socket, &parcel.message, MSG_NOSIGNAL)) > 0;
}

int gf_receive_descriptors(int socket, pid_t *sender, int *files, int most) {
    Parcel parcel;
    init_parcel(&parcel, most);
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &parcel.message, MSG_CMSG_CLOEXEC)) <= 0)
        return -1;
    *sender = parcel.sender;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&parcel.message);
    if (!header)
        return 0;
    size_t size = header->cmsg_len - CMSG_LEN(0);
    memcpy(files, CMSG_DATA(header), size);
    return (int)(size / sizeof *files);
}
